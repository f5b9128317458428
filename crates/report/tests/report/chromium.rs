//! Headless Chromium, driven by the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

/// Chromium reads commands from descriptor 3 and answers on 4. It can resolve no host.
const LAUNCH: &str = "exec chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage \
    --remote-debugging-pipe --disable-background-networking --disable-component-update --no-proxy-server \
    --host-resolver-rules='MAP * ~NOTFOUND' --window-size=1280,900 --user-data-dir=\"$0\" about:blank \
    3<&0 4>&1 </dev/null >/dev/null 2>&1";

pub struct Tab {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// Everything that the browser said unasked.
    pub events: Vec<Value>,
    folder: tempfile::TempDir,
}

impl Tab {
    pub fn open(page: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut launch = Command::new("sh");
        launch.args(["-c", LAUNCH]).arg(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = launch.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut tab = Self { process, answers, session: None, calls: 0, events: Vec::new(), folder };
        let target = tab.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut attached = tab.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        tab.session = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Network", "Log"] {
            tab.call(&format!("{domain}.enable"), json!({}));
        }
        let path = tab.folder.path().join("report.html");
        std::fs::write(&path, page).unwrap();
        tab.call("Page.navigate", json!({ "url": format!("file://{}", path.display()) }));
        tab.value("document.readyState == 'complete' || new Promise(done => addEventListener('load', () => done()))");
        tab
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        let _ = write!(self.process.stdin.as_ref().unwrap(), "{call}\0");
        loop {
            let mut message = Vec::new();
            self.answers.read_until(0, &mut message).unwrap();
            assert_eq!(message.pop(), Some(0), "chromium did not answer; is it on the PATH?");
            let mut message: Value = serde_json::from_slice(&message).unwrap();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{call}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// The value of a JavaScript expression, once the page has drawn what is pending.
    pub fn value(&mut self, expression: &str) -> Value {
        let drawn = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
        let expression = format!("{drawn}.then(() => ({expression}))");
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.value(&format!("document.querySelector('{selector}').textContent")).as_str().unwrap().into()
    }

    /// `kind` is `Moved`, `Pressed` or `Released`.
    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2], button: &str) {
        let event =
            json!({ "type": format!("mouse{kind}"), "x": x, "y": y, "button": button, "clickCount": 1 });
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn click(&mut self, place: [f64; 2]) {
        self.mouse("Pressed", place, "left");
        self.mouse("Released", place, "left");
    }

    pub fn click_on(&mut self, selector: &str) {
        let bounds =
            self.value(&format!("document.querySelector('{selector}').getBoundingClientRect().toJSON()"));
        self.click(["x", "y"].map(|axis| bounds[axis].as_f64().unwrap() + 8.0));
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        // Waiting closes the pipe, at which Chromium exits.
        let _ = self.process.wait();
    }
}
