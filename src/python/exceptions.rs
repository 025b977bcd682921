//! Errors as the exceptions of `qcage.errors`, worded for Python.

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::{PyErr, import_exception};

use crate::{Error, Mention};

import_exception!(qcage.errors, InputError);
pyo3::import_exception!(qcage.errors, MiscompiledError);
import_exception!(qcage.errors, LimitError);
import_exception!(qcage.errors, NoSolutionError);
import_exception!(qcage.errors, OptionError);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.spelt(as_keyword);
        match error {
            Error::NoSolution(_) => NoSolutionError::new_err(message),
            Error::Source(_) | Error::Usage(_) => InputError::new_err(message),
            Error::Limit(_) | Error::TooFewQubits { .. } => LimitError::new_err(message),
            Error::Miscompiled(_) => MiscompiledError::new_err(message),
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        }
    }
}

/// An option as a Python caller would write it.
pub fn as_keyword(Mention { name, value }: &Mention) -> String {
    match (name.strip_prefix("no_"), value) {
        (Some(name), _) => format!("{name}=False"),
        (None, Some(value)) if value.parse::<f64>().is_ok() => format!("{name}={value}"),
        (None, Some(value)) => format!("{name}={value:?}"),
        (None, None) => format!("{name}="),
    }
}
