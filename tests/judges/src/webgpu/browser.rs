//! One headless Chromium for the whole test process, spoken to through its debugging pipe. It ends when the pipe closes.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::{Value, json};

use crate::{Verdict, tools};

/// WebGPU in software, so that every machine has it.
const FLAGS: &str = "--headless --no-sandbox --no-first-run --disable-background-networking --disable-component-update \
    --disable-gpu-watchdog --remote-debugging-pipe --enable-unsafe-swiftshader --use-angle=swiftshader \
    --enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --incognito --disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup";

static BROWSER: LazyLock<Mutex<Browser>> = LazyLock::new(|| Mutex::new(Browser::start()));

/// What `run` in `page.js` gives for `job`.
pub fn run(job: &Value) -> Verdict<Value> {
    let mut browser = BROWSER.lock().unwrap_or_else(PoisonError::into_inner);
    let verdict = browser.evaluate(&format!("run({job})"));
    // A shader that never ends holds the device for good.
    if verdict.as_ref().is_err_and(|message| message.starts_with("timed out")) {
        *browser = Browser::start();
    }
    verdict
}

struct Browser {
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    session: Value,
    sent: u64,
}

impl Browser {
    #[allow(clippy::zombie_processes, reason = "it lives as long as this process")]
    fn start() -> Self {
        let program = std::env::var("CHROMIUM").unwrap_or_else(|_| "chromium".into());
        // The pipe is the descriptors 3 and 4, which only a shell can give it.
        let script = format!(
            r#"profile=$(mktemp -d); "$0" {FLAGS} --user-data-dir="$profile" about:blank 3<&0 4>&1 >/dev/null 2>&1; rm -rf "$profile""#
        );
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script, &program])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = shell.spawn().expect("a shell");
        let (requests, answers) = (child.stdin.take().expect("a pipe"), child.stdout.take().expect("a pipe"));
        let mut browser = Self { requests, answers: BufReader::new(answers), session: Value::Null, sent: 0 };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached =
            browser.call("Target.attachToTarget", json!({ "targetId": target["targetId"], "flatten": true }));
        browser.session = attached["sessionId"].clone();
        // WebGPU needs a secure context, which any file is.
        let file = tools::root().join("tests/judges/src/webgpu/page.js");
        browser.call("Page.navigate", json!({ "url": format!("file://{}", file.display()) }));
        browser.evaluate(include_str!("page.js")).expect("the judge's script");
        browser
    }

    fn evaluate(&mut self, expression: &str) -> Verdict<Value> {
        let request = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.call("Runtime.evaluate", request);
        match answer["exceptionDetails"]["exception"]["description"].as_str() {
            Some(message) => Err(message.trim_start_matches("Error: ").into()),
            None => Ok(answer["result"]["value"].take()),
        }
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        const GONE: &str = "Chromium, which must be on PATH or named by CHROMIUM";
        self.sent += 1;
        let mut request = json!({ "id": self.sent, "method": method, "params": parameters });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.requests.write_all(format!("{request}\0").as_bytes()).expect(GONE);
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).expect(GONE);
            let mut answer: Value =
                serde_json::from_slice(bytes.strip_suffix(&[0]).expect(GONE)).expect("JSON");
            if answer["id"] == self.sent {
                assert!(answer["error"].is_null(), "{method} failed: {}", answer["error"]);
                return answer["result"].take();
            }
        }
    }
}
