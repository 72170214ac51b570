//! Decides whether a request is sent again, and after how long.

use std::time::Duration;

use http::HeaderMap;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;

const ATTEMPTS_WHEN_UNREACHABLE: u32 = 3;
const ATTEMPTS_AFTER_SERVER_ERRORS: u32 = 6;
/// Quotas are per minute, so only an attempt after this long proves that waiting does not help.
const QUOTA_PERIOD: Duration = Duration::from_mins(1);
/// A `Retry-After` that ends later than this is not waited for.
const LONGEST_WAIT: Duration = Duration::from_mins(2);

/// Each further pause is twice as long, up to the longest.
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

/// Why an attempt is worth repeating.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RetryReason {
    Unreachable,
    ServerError,
    Throttled { retry_after: Option<Duration> },
}

/// The failed attempts of one request.
#[derive(Default)]
pub(super) struct Retries {
    unreachable: u32,
    server_errors: u32,
    all: u32,
}

impl RetryReason {
    /// `is_throttled` is what the cloud's own error code says.
    pub(super) fn of(response: &http::Response<Vec<u8>>, is_throttled: bool) -> Option<Self> {
        let status = response.status().as_u16();
        let is_server_error = matches!(status, 408 | 500 | 502..=504);
        let retry_after = retry_after(response.headers(), Timestamp::now());
        if is_throttled || status == 429 || (is_server_error && retry_after.is_some()) {
            Some(Self::Throttled { retry_after })
        } else if is_server_error {
            Some(Self::ServerError)
        } else {
            None
        }
    }
}

impl Retries {
    /// The pause before the next attempt, or nothing if it is time to give up. `elapsed` counts
    /// from the first attempt.
    pub(super) fn pause_after(
        &mut self,
        reason: RetryReason,
        elapsed: Duration,
    ) -> Option<Duration> {
        let doubled = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(self.all));
        self.all += 1;
        // The jitter keeps requests that were throttled together from returning together.
        let mut pause = doubled.min(LONGEST_PAUSE).mul_f64(0.5 + fastrand::f64() / 2.0);
        let gives_up = match reason {
            RetryReason::Unreachable => {
                self.unreachable += 1;
                self.unreachable >= ATTEMPTS_WHEN_UNREACHABLE
            }
            RetryReason::ServerError => {
                self.server_errors += 1;
                self.server_errors >= ATTEMPTS_AFTER_SERVER_ERRORS
            }
            RetryReason::Throttled { retry_after } => {
                pause = retry_after.map_or(pause, |asked| asked.max(FIRST_PAUSE));
                elapsed >= QUOTA_PERIOD || elapsed.saturating_add(pause) > LONGEST_WAIT
            }
        };
        if gives_up { None } else { Some(pause) }
    }
}

/// The header holds seconds or a date.
fn retry_after(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let text = headers.get("retry-after")?.to_str().ok()?.trim();
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = DateTimeParser::new().parse_timestamp(text).ok()?;
    Some(now.duration_until(date).try_into().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When each attempt is made, in seconds, if all meet `reason`.
    fn attempts(reason: RetryReason) -> Vec<u64> {
        fastrand::seed(1);
        let (mut retries, mut elapsed, mut times) = (Retries::default(), Duration::ZERO, vec![0]);
        while let Some(pause) = retries.pause_after(reason, elapsed) {
            elapsed += pause;
            times.push(elapsed.as_secs());
        }
        times
    }

    #[test]
    fn a_throttled_call_is_tried_until_a_minute_has_passed() {
        let times = attempts(RetryReason::Throttled { retry_after: None });
        assert!((60..=68).contains(times.last().unwrap()) && times.len() < 25, "{times:?}");
        assert_eq!(attempts(RetryReason::ServerError).len(), 6);
        assert_eq!(attempts(RetryReason::Unreachable).len(), 3);
    }

    #[test]
    fn the_server_chooses_the_pause_within_limits() {
        let asked = |seconds| {
            attempts(RetryReason::Throttled { retry_after: Some(Duration::from_secs(seconds)) })
        };
        assert_eq!(asked(12), [0, 12, 24, 36, 48, 60]);
        assert_eq!(asked(90), [0, 90]);
        assert_eq!(asked(u64::MAX), [0]);
        assert_eq!(asked(0).len(), 301);
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = "2026-01-01T00:00:00Z".parse().unwrap();
        let cases = [
            ("12", Some(12)),
            ("Thu, 01 Jan 2026 00:00:30 GMT", Some(30)),
            ("Wed, 31 Dec 2025 00:00:00 GMT", Some(0)),
            ("-1", None),
            ("soon", None),
        ];
        for (text, seconds) in cases {
            let mut headers = HeaderMap::new();
            headers.insert("retry-after", text.parse().unwrap());
            assert_eq!(retry_after(&headers, now), seconds.map(Duration::from_secs), "{text}");
        }
    }
}
