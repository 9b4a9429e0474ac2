//! The two languages that otolith writes, and which of them its reader is addressed in.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

static PROCESS_SPEAKS_CHINESE: AtomicBool = AtomicBool::new(false);

thread_local! {
    static THREAD_SPEAKS: Cell<Option<Language>> = const { Cell::new(None) };
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// From a setting or a locale, such as `zh`, `Chinese` or `en_GB.UTF-8`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        match name.split(['_', '-', '.']).next()? {
            "en" | "english" => Some(Self::English),
            "zh" | "chinese" | "中文" => Some(Self::Chinese),
            _ => None,
        }
    }

    /// The language of errors and advice: English, until the program says otherwise.
    pub fn spoken() -> Self {
        let of_process = match PROCESS_SPEAKS_CHINESE.load(Ordering::Relaxed) {
            true => Self::Chinese,
            false => Self::English,
        };
        THREAD_SPEAKS.get().unwrap_or(of_process)
    }

    /// Makes this the language of the whole process.
    pub fn speak(self) {
        PROCESS_SPEAKS_CHINESE.store(self == Self::Chinese, Ordering::Relaxed);
    }

    /// Makes this the language of the calling thread while `work` runs, as for one web request.
    pub fn speak_during<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Language>);
        impl Drop for Restore {
            fn drop(&mut self) {
                THREAD_SPEAKS.set(self.0);
            }
        }
        let _restore = Restore(THREAD_SPEAKS.replace(Some(self)));
        work()
    }

    /// `Tue` or `周二`.
    pub fn weekday(self, day: jiff::civil::Date) -> &'static str {
        let names = t!(in self, "Mon Tue Wed Thu Fri Sat Sun");
        names.split(' ').nth(day.weekday().to_monday_zero_offset() as usize).unwrap_or_default()
    }

    /// For the labels of stored files, which are part of their format. Messages use `t!`.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}
