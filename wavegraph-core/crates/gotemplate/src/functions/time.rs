//! Dates, all in UTC. `now` stands still, so that output is the same on every run.
//!
//! Follows Sprig's `date.go`, and Go's `src/time/format.go` for layouts.

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::numbers::whole;
use super::{Function, function};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::value::{Data, Object, Value};

/// 1 January 2026.
const NOW: Time = Time(1_767_225_600);
/// 1 January of the year 1, which is Go's zero time.
const EARLIEST: Time = Time(-62_135_596_800);
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const RFC_3339: &str = "2006-01-02T15:04:05Z07:00";

pub(super) const FUNCTIONS: &[Function] = &[
    function("now", "", |_, _| Ok(Value::object(NOW))),
    function("date", "sa", |_, a| {
        Ok(Time::of(&a[1]).format(a[0].str()).into())
    }),
    function("dateInZone date_in_zone", "sas", |_, a| match a[2].str() {
        "UTC" | "Local" | "" => Ok(Time::of(&a[1]).format(a[0].str()).into()),
        _ => Err(Error::unsupported(
            "`dateInZone` with a zone other than UTC",
        )),
    }),
    function("htmlDate htmlDateInZone", "as*", |_, a| {
        Ok(Time::of(&a[0]).format("2006-01-02").into())
    }),
    function("unixEpoch", "a", |_, a| {
        Ok(Time::of(&a[0]).0.to_string().into())
    }),
    function(
        "dateModify date_modify mustDateModify must_date_modify",
        "sa",
        modify,
    ),
    function("toDate mustToDate", "ss", to_date),
    function("ago", "a", |_, a| {
        Ok(duration(NOW.0.saturating_sub(Time::of(&a[0]).0)).into())
    }),
    function("duration", "a", |_, a| {
        // Sprig takes a string or an int64, and anything else as zero: even an int.
        let seconds = match a[0].data {
            Data::Str(_) | Data::Long(_) => whole(&a[0]),
            _ => 0,
        };
        Ok(duration(seconds).into())
    }),
];

fn modify(_: &mut Machine<'_>, arguments: &[Value]) -> Result<Value> {
    // Sprig's `dateModify` returns the date unchanged if it cannot read the duration.
    let shift = seconds_in(arguments[0].str()).unwrap_or(0);
    let Time(start) = Time::of(&arguments[1]);
    Ok(Value::object(Time(start.saturating_add(shift))))
}

/// The text is read as an ISO date whatever the layout. If writing that date in the layout gives
/// the text back, the layout means the same.
fn to_date(_: &mut Machine<'_>, arguments: &[Value]) -> Result<Value> {
    let layout = arguments[0].str();
    let text = arguments[1].str();
    match Time::parse(text) {
        Some(time) if time.format(layout) == text => Ok(Value::object(time)),
        _ => Err(Error::unsupported(
            "`toDate` on anything but an ISO date in UTC",
        )),
    }
}

/// Seconds since 1970.
#[derive(Clone, Copy)]
struct Time(i64);

impl Time {
    /// As in Sprig's `date`, what is neither a time nor a whole number stands for now.
    fn of(value: &Value) -> Time {
        value
            .downcast()
            .copied()
            .or(value.as_int().map(Time))
            .unwrap_or(NOW)
    }

    /// Reads a year, a month and a day, then as many of hour, minute and second as are given.
    fn parse(text: &str) -> Option<Time> {
        let mut parts = text.trim_end_matches('Z').split(['-', 'T', ' ', ':']);
        let year = parts.next()?.parse().ok()?;
        let mut numbers = [0; 5];
        for (number, part) in numbers.iter_mut().zip(parts) {
            *number = part.parse().ok()?;
        }
        let [month, day, hour, minute, second] = numbers;
        let moment = DateTime::new(year, month, day, hour, minute, second, 0).ok()?;
        Some(Time(moment.duration_since(EPOCH).as_secs()))
    }

    /// The date and time of day, held within the years 1 to 9999.
    fn civil(self) -> DateTime {
        EPOCH.saturating_add(SignedDuration::from_secs(self.0.max(EARLIEST.0)))
    }

    /// A Go layout is an example: it shows how `Mon Jan 2 15:04:05 MST 2006` would be written.
    fn format(self, mut layout: &str) -> String {
        let fields = layout_fields(self.civil());
        let mut out = String::new();
        while let Some(letter) = layout.chars().next() {
            if let Some((example, text)) = fields
                .iter()
                .find(|(example, _)| layout.starts_with(example))
            {
                out.push_str(text);
                layout = &layout[example.len()..];
            } else {
                out.push(letter);
                layout = &layout[letter.len_utf8()..];
            }
        }
        out
    }
}

/// Each field that a layout may hold, and its text at `moment`. The first match wins, so `January`
/// comes before `Jan`, and `2006` before `2`.
fn layout_fields(moment: DateTime) -> [(&'static str, String); 24] {
    [
        ("January", moment.strftime("%B").to_string()),
        ("Jan", moment.strftime("%b").to_string()),
        ("Monday", moment.strftime("%A").to_string()),
        ("Mon", moment.strftime("%a").to_string()),
        ("MST", "UTC".to_owned()),
        ("Z07:00", "Z".to_owned()),
        ("Z0700", "Z".to_owned()),
        ("-07:00", "+00:00".to_owned()),
        ("-0700", "+0000".to_owned()),
        (".000", ".000".to_owned()),
        ("PM", moment.strftime("%p").to_string()),
        ("2006", format!("{:04}", moment.year())),
        ("01", format!("{:02}", moment.month())),
        ("02", format!("{:02}", moment.day())),
        ("03", moment.strftime("%I").to_string()),
        ("04", format!("{:02}", moment.minute())),
        ("05", format!("{:02}", moment.second())),
        ("06", format!("{:02}", moment.year() % 100)),
        ("15", format!("{:02}", moment.hour())),
        ("1", moment.month().to_string()),
        ("2", moment.day().to_string()),
        ("3", moment.strftime("%-I").to_string()),
        ("4", moment.minute().to_string()),
        ("5", moment.second().to_string()),
    ]
}

impl Object for Time {
    fn member(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        Some(Ok(match name {
            "UTC" | "Local" => Value::object(*self),
            "Unix" => self.0.into(),
            "UnixMilli" => self.0.saturating_mul(1_000).into(),
            "UnixNano" => self.0.saturating_mul(1_000_000_000).into(),
            "Year" => Data::Int(self.civil().year().into()).into(),
            "Day" => Data::Int(self.civil().day().into()).into(),
            "Format" => self.format(arguments.first()?.str()).into(),
            "String" => self.printed().into(),
            _ => return None,
        }))
    }

    fn plain(&self) -> Value {
        self.format(RFC_3339).into()
    }

    fn printed(&self) -> String {
        self.format("2006-01-02 15:04:05 -0700 MST")
    }
}

/// Reads a duration such as `-1.5h` or `2h30m`.
pub fn seconds_in(text: &str) -> Option<i64> {
    let mut total = 0.0;
    for part in text
        .trim_start_matches(['+', '-'])
        .split_inclusive(['h', 'm', 's'])
    {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        let unit_seconds = match unit {
            "h" => 3600.0,
            "m" => 60.0,
            "s" => 1.0,
            _ => return None,
        };
        total += number.parse::<f64>().ok()? * unit_seconds;
    }
    Some(if text.starts_with('-') { -total } else { total } as i64)
}

/// Go's `Duration.String`, which keeps smaller units that are zero: an hour is `1h0m0s`.
fn duration(seconds: i64) -> String {
    let sign = if seconds < 0 { "-" } else { "" };
    let size = seconds.unsigned_abs();
    match (size / 3600, size / 60 % 60, size % 60) {
        (0, 0, seconds) => format!("{sign}{seconds}s"),
        (0, minutes, seconds) => format!("{sign}{minutes}m{seconds}s"),
        (hours, minutes, seconds) => format!("{sign}{hours}h{minutes}m{seconds}s"),
    }
}
