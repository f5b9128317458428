//! Headless Chromium, driven by the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::tab::{Browser, Mouse};

/// Chromium reads commands from descriptor 3 and answers on 4. It can resolve no host, and has no sandbox
/// only as root, where it would not start with one.
const LAUNCH: &str = "exec chromium --headless $([ \"$(id -u)\" = 0 ] && echo --no-sandbox) --disable-gpu \
    --disable-quic --no-first-run --disable-sync --disable-dev-shm-usage \
    --remote-debugging-pipe --disable-background-networking --disable-component-update --no-proxy-server \
    --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=\"$0\" about:blank \
    3<&0 4>&1 </dev/null >/dev/null 2>&1";

pub struct Chromium {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// Everything that the browser said unasked.
    events: Vec<Value>,
}

impl Chromium {
    /// The folder's `report.html` in a window of `width` by 844 pixels. Downloads go to its `saved`.
    pub fn open(folder: &Path, width: u32) -> Self {
        let mut launch = Command::new("sh");
        launch.args(["-c", LAUNCH]).arg(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = launch.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut tab = Self { process, answers, session: None, calls: 0, events: Vec::new() };
        tab.call(
            "Browser.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": folder.join("saved") }),
        );
        let target = tab.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut attached = tab.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        tab.session = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Network", "Log"] {
            tab.call(&format!("{domain}.enable"), json!({}));
        }
        let window = json!({ "width": width, "height": 844, "deviceScaleFactor": 1, "mobile": false });
        tab.call("Emulation.setDeviceMetricsOverride", window);
        tab.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        tab.load("Page.navigate", json!({ "url": format!("file://{}/report.html", folder.display()) }));
        tab
    }

    fn load(&mut self, method: &str, params: Value) {
        let is_load = |event: &Value| event["method"] == "Page.loadEventFired";
        self.events.retain(|event| !is_load(event));
        self.call(method, params);
        while !self.events.iter().any(is_load) {
            let event = self.receive();
            self.events.push(event);
        }
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.answers.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "chromium did not answer; is it on the PATH?");
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        let _ = write!(self.process.stdin.as_ref().unwrap(), "{call}\0");
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{call}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }
}

impl Browser for Chromium {
    fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn mouse(&mut self, action: Mouse, [x, y]: [f64; 2]) {
        let (kind, button, scrolled) = match action {
            Mouse::Move => ("mouseMoved", "none", 0),
            Mouse::Down => ("mousePressed", "left", 0),
            Mouse::Drag => ("mouseMoved", "left", 0),
            Mouse::Up => ("mouseReleased", "left", 0),
            Mouse::Wheel(pixels) => ("mouseWheel", "none", pixels),
        };
        let event = json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": 1, "deltaX": 0, "deltaY": scrolled });
        self.call("Input.dispatchMouseEvent", event);
    }

    fn press(&mut self, key: &str) {
        let codes =
            [("Tab", 9), ("Enter", 13), ("Escape", 27), ("ArrowUp", 38), ("ArrowDown", 40), ("+", 187)];
        let code = codes.iter().find(|known| known.0 == key).unwrap().1;
        for (kind, text) in [("keyDown", if key == "Enter" { "\r" } else { "" }), ("keyUp", "")] {
            let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    fn insert(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
    }

    fn prefer(&mut self, scheme: &str) {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    fn failures(&mut self) -> Vec<Value> {
        let is_failure = |event: &&Value| match event["params"]["request"]["url"].as_str() {
            Some(url) => !url.starts_with("data:") && !url.ends_with("/report.html"),
            None => {
                event["method"] == "Runtime.exceptionThrown" || event["params"]["entry"]["level"] == "error"
            }
        };
        self.events.iter().filter(is_failure).cloned().collect()
    }

    fn control_names(&mut self) -> Vec<Value> {
        let tree = self.call("Accessibility.getFullAXTree", json!({}));
        let roles = ["button", "searchbox", "combobox", "checkbox", "image", "application"];
        let is_control = |node: &&Value| roles.iter().any(|role| node["role"]["value"] == *role);
        tree["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(is_control)
            .map(|node| node["name"]["value"].clone())
            .collect()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Waiting closes the pipe, at which Chromium exits.
        let _ = self.process.wait();
    }
}
