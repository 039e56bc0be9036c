//! Implements [`Subject`] by calling the Python object that runs the student's code.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::grading::outcome::Requests;
use crate::grading::protocol::{Answer, Request};
use crate::grading::{Change, Fact, Line, Purpose, Subject};

/// Wraps a Python `boardwork._grading.run.exam.CallResult`, which describes what a call returned or
/// raised. Empty if the grader's Python code raised an exception.
#[derive(Clone, Default)]
pub struct CallResult(Option<Arc<Py<PyAny>>>);

impl<'py> IntoPyObject<'py> for CallResult {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        Ok(self.0.map_or_else(|| py.None(), |object| object.clone_ref(py)).into_bound(py))
    }
}

/// Wraps a Python `boardwork._grading.run.subject.Subject`, so that an exam can call it.
pub struct PythonSubject {
    object: Py<PyAny>,
    workers: usize,
    /// The first exception that the grader's Python code raised, such as `KeyboardInterrupt`. After
    /// an exception no more calls run, so the exam ends as if time had run out.
    error: Option<PyErr>,
}

impl PythonSubject {
    /// Runs an exam with the GIL released between batches.
    pub fn examine<T: Send>(
        object: &Bound<'_, PyAny>,
        exam: impl FnOnce(&mut Self) -> T + Send,
    ) -> PyResult<T> {
        let workers = object.getattr("workers")?.extract()?;
        let mut subject = Self { object: object.clone().unbind(), workers, error: None };
        let outcome = object.py().detach(|| exam(&mut subject));
        subject.error.map_or(Ok(outcome), Err)
    }

    fn call<T: Default>(&mut self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> T {
        if self.error.is_some() {
            return T::default();
        }
        Python::attach(|py| call(self.object.bind(py))).unwrap_or_else(|error| {
            self.error = Some(error);
            T::default()
        })
    }
}

impl Subject for PythonSubject {
    type CallResult = CallResult;

    fn run(&mut self, batches: &[Vec<Request>], purpose: Purpose) -> Vec<Vec<Answer>> {
        let batches: Vec<_> = batches.iter().map(|batch| encode(batch)).collect();
        let purpose: &str = purpose.into();
        self.call(|subject| {
            let answers: Vec<Bound<PyBytes>> =
                subject.call_method1("run", (batches, purpose))?.extract()?;
            Ok(answers.iter().map(|words| decode(words.as_bytes())).collect())
        })
    }

    fn describe_last_call(&mut self) -> CallResult {
        self.call(|subject| Ok(CallResult(Some(subject.getattr("last_result")?.unbind().into()))))
    }

    fn watch(&mut self, scripts: &[(Requests, usize)]) -> Vec<Vec<Change>> {
        let changes: Vec<Vec<_>> =
            self.call(|subject| subject.call_method1("watch", (scripts.to_vec(),))?.extract());
        let facts = |facts: Vec<_>| {
            facts.into_iter().map(|(member, slot, value)| Fact { member, slot, value }).collect()
        };
        let convert = |(on, off)| Change { made_true: facts(on), made_false: facts(off) };
        changes.into_iter().map(|script| script.into_iter().map(convert).collect()).collect()
    }

    fn trace(&mut self, scripts: &[Requests]) -> Vec<Vec<Line>> {
        self.call(|subject| subject.call_method1("trace", (scripts.to_vec(),))?.extract())
    }

    fn workers(&self) -> usize {
        self.workers.max(1)
    }

    fn report_progress(&mut self, done: usize, total: usize) {
        self.call(|subject| subject.call_method1("progress", (done, total)).map(drop));
    }
}

fn decode(words: &[u8]) -> Vec<Answer> {
    let words = words.chunks_exact(8).filter_map(|word| word.try_into().ok());
    words.map(|word| u64::from_ne_bytes(word).into()).collect()
}

pub fn encode(requests: &[Request]) -> Vec<u8> {
    requests.as_flattened().iter().map(|byte| byte.to_ne_bytes()[0]).collect()
}
