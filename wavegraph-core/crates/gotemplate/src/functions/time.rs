//! Dates, all in UTC. `now` stands still, so that output is the same on every run.

use super::numbers::whole;
use super::{Function, function};
use crate::error::{Error, Result};
use crate::value::{Data, Object, Value};

const NOW: Time = Time(1_767_225_600);
const DAY: i64 = 86_400;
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
        |_, a| {
            Ok(Value::object(Time(Time::of(&a[1]).0.saturating_add(
                seconds_in(a[0].str()).unwrap_or_default(),
            ))))
        },
    ),
    function("toDate mustToDate", "ss", |_, a| {
        let time = Time::parse(a[1].str()).filter(|time| time.format(a[0].str()) == a[1].str());
        time.map(Value::object)
            .ok_or_else(|| Error::unsupported("`toDate` on anything but an ISO date in UTC"))
    }),
    function("ago", "a", |_, a| {
        Ok(duration(NOW.0.saturating_sub(Time::of(&a[0]).0)).into())
    }),
    function("duration", "a", |_, a| {
        Ok(
            duration(if matches!(a[0].data, Data::Str(_) | Data::Long(_)) {
                whole(&a[0])
            } else {
                0
            })
            .into(),
        )
    }),
];

/// Seconds since 1970.
#[derive(Clone, Copy)]
struct Time(i64);

impl Time {
    fn of(value: &Value) -> Time {
        value
            .downcast()
            .copied()
            .or(value.as_int().map(Time))
            .unwrap_or(NOW)
    }

    /// Days since 1970 to the first of a month.
    fn days_before(year: i64, month: i64) -> i64 {
        let (year, month) = if month > 2 {
            (year, month - 3)
        } else {
            (year - 1, month + 9)
        };
        year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719_468
    }

    fn parse(text: &str) -> Option<Time> {
        let mut numbers = text
            .trim_end_matches('Z')
            .split(['-', 'T', ' ', ':'])
            .map(|part| part.parse::<u16>().ok());
        let mut next = || numbers.next().unwrap_or(Some(0)).map(i64::from);
        let days = Time::days_before(next()?, next()?) + next()? - 1;
        Some(Time(days * DAY + next()? * 3600 + next()? * 60 + next()?))
    }

    fn date(self) -> (i64, i64, i64) {
        let days = self
            .0
            .div_euclid(DAY)
            .clamp(Time::days_before(1, 1), Time::days_before(9999, 12));
        let about = 1970 + days * 400 / 146_097;
        let year = (about - 2..=about + 1)
            .rfind(|&year| Time::days_before(year, 1) <= days)
            .unwrap_or(about);
        let month = (1..=12)
            .rfind(|&month| Time::days_before(year, month) <= days)
            .unwrap_or(1);
        (year, month, days - Time::days_before(year, month) + 1)
    }

    /// Go's layouts show how to write one particular moment in 2006.
    fn format(self, mut layout: &str) -> String {
        const MONTHS: &str =
            "January February March April May June July August September October November December";
        const DAYS: &str = "Thursday Friday Saturday Sunday Monday Tuesday Wednesday";
        let (year, month, day) = self.date();
        let clock = self.0.rem_euclid(DAY);
        let (hour, minute, second) = (clock / 3600, clock / 60 % 60, clock % 60);
        let name = |names: &'static str, index: i64| {
            names.split(' ').nth(index as usize).unwrap_or_default()
        };
        let (month_name, day_name) = (
            name(MONTHS, month - 1),
            name(DAYS, self.0.div_euclid(DAY).rem_euclid(7)),
        );
        let words = [
            ("January", month_name),
            ("Jan", &month_name[..3]),
            ("Monday", day_name),
            ("Mon", &day_name[..3]),
            ("MST", "UTC"),
            ("Z07:00", "Z"),
            ("Z0700", "Z"),
            ("-07:00", "+00:00"),
            ("-0700", "+0000"),
            (".000", ".000"),
            ("PM", if hour < 12 { "AM" } else { "PM" }),
        ];
        let half_day = (hour + 11) % 12 + 1;
        let numbers = [
            ("2006", year),
            ("01", month),
            ("02", day),
            ("03", half_day),
            ("04", minute),
            ("05", second),
            ("06", year % 100),
            ("15", hour),
            ("1", month),
            ("2", day),
            ("3", half_day),
            ("4", minute),
            ("5", second),
        ];
        let mut out = String::new();
        while !layout.is_empty() {
            let (taken, written) = if let Some((mark, word)) =
                words.iter().find(|(mark, _)| layout.starts_with(mark))
            {
                (mark.len(), (*word).to_owned())
            } else if let Some((mark, number)) =
                numbers.iter().find(|(mark, _)| layout.starts_with(mark))
            {
                (mark.len(), format!("{number:00$}", mark.len()))
            } else {
                (
                    layout.ceil_char_boundary(1),
                    layout[..layout.ceil_char_boundary(1)].to_owned(),
                )
            };
            out.push_str(&written);
            layout = &layout[taken..];
        }
        out
    }
}

impl Object for Time {
    fn member(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        Some(Ok(match name {
            "UTC" | "Local" => Value::object(*self),
            "Unix" => self.0.into(),
            "UnixMilli" => self.0.saturating_mul(1_000).into(),
            "UnixNano" => self.0.saturating_mul(1_000_000_000).into(),
            "Year" => Data::Int(self.date().0).into(),
            "Day" => Data::Int(self.date().2).into(),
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
        total += number.parse::<f64>().ok()? * [1.0, 60.0, 3600.0]["smh".find(unit)?];
    }
    Some(if text.starts_with('-') { -total } else { total } as i64)
}

fn duration(seconds: i64) -> String {
    let (sign, size) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
    match (size / 3600, size / 60 % 60, size % 60) {
        (0, 0, seconds) => format!("{sign}{seconds}s"),
        (0, minutes, seconds) => format!("{sign}{minutes}m{seconds}s"),
        (hours, minutes, seconds) => format!("{sign}{hours}h{minutes}m{seconds}s"),
    }
}
