//! What the rules about a route's target share.

use rlint_sdk::{Block, Context, Query};

const TARGETS: [&str; 12] = [
    "carrier_gateway_id",
    "core_network_arn",
    "egress_only_gateway_id",
    "gateway_id",
    "instance_id",
    "local_gateway_id",
    "nat_gateway_id",
    "network_interface_id",
    "odb_network_arn",
    "transit_gateway_id",
    "vpc_endpoint_id",
    "vpc_peering_connection_id",
];

/// The module's routes, holding only the arguments that name a target.
pub(crate) fn with_targets(ctx: &mut Context) -> Vec<Block> {
    ctx.blocks(Query::resource("aws_route").attributes(TARGETS))
}
