use files::folder_in_words;

use crate::prelude::*;

rule! {
    /// Finds Terragrunt units that depend on each other.
    ///
    /// Terragrunt cannot put them in order, so it runs none of them. Both `dependency` and
    /// `dependencies` blocks count, unless a dependency is disabled. The finding is in the first of
    /// the units by path.
    ///
    /// ```hcl,bad
    /// # file: terragrunt.hcl
    /// dependencies { paths = ["db"] }
    ///
    /// # file: db/terragrunt.hcl
    /// dependencies { paths = [".."] }
    /// ```
    ///
    /// ```hcl,good
    /// # file: terragrunt.hcl
    /// dependencies { paths = ["db"] }
    ///
    /// # file: db/terragrunt.hcl
    /// inputs = {}
    /// ```
    name: "terragrunt_dependency_cycle",
    severity: Error,
    preset: Strict,
    needs: { inputs: Inputs::Outside, reads_units: true },
}

fn check(ctx: &mut Context) {
    const MOST_NAMED: usize = 20;
    let Some(unit) = ctx.subject.unit else {
        return;
    };
    let Some((header, others)) = unit.dependency_cycle() else {
        return;
    };
    let mut names: Vec<_> = others.iter().take(MOST_NAMED).map(|it| folder_in_words(it)).collect();
    if others.len() > MOST_NAMED {
        names.push(format!("{} more", others.len() - MOST_NAMED));
    }
    let way =
        if names.is_empty() { String::new() } else { format!(" through {}", names.join(", ")) };
    let own = folder_in_words(&unit.folder());
    ctx.report(header, format!("the unit in {own} depends on itself{way}")).anchored(Anchor::File);
}
