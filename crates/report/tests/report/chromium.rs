//! Headless Chromium, driven by the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

/// Chromium reads commands from descriptor 3 and answers on 4. It can resolve no host, and has no sandbox
/// only as root, where it would not start with one.
const LAUNCH: &str = "exec chromium --headless $([ \"$(id -u)\" = 0 ] && echo --no-sandbox) --disable-gpu \
    --disable-quic --no-first-run --disable-sync --disable-dev-shm-usage \
    --remote-debugging-pipe --disable-background-networking --disable-component-update --no-proxy-server \
    --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=\"$0\" about:blank \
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
    /// The page in a window of `width` by 844 pixels.
    pub fn open(page: &str, width: u32) -> Self {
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
        let window = json!({ "width": width, "height": 844, "deviceScaleFactor": 1, "mobile": false });
        tab.call("Emulation.setDeviceMetricsOverride", window);
        tab.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        let path = tab.folder.path().join("report.html");
        std::fs::write(&path, page).unwrap();
        tab.events.clear();
        tab.call("Page.navigate", json!({ "url": format!("file://{}", path.display()) }));
        tab.await_event("Page.loadEventFired", |_| true);
        tab
    }

    pub fn reload(&mut self) {
        self.events.retain(|event| event["method"] != "Page.loadEventFired");
        self.call("Page.reload", json!({}));
        self.await_event("Page.loadEventFired", |_| true);
    }

    /// Takes the first such event, and waits for it if need be.
    fn await_event(&mut self, method: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            match self
                .events
                .iter()
                .position(|event| event["method"] == method && is_wanted(&event["params"]))
            {
                Some(at) => return self.events.remove(at)["params"].take(),
                None => {
                    let event = self.receive();
                    self.events.push(event);
                }
            }
        }
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.answers.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "chromium did not answer; is it on the PATH?");
        serde_json::from_slice(&message).unwrap()
    }

    /// The text of the file that a click saves.
    pub fn download(&mut self, selector: &str) -> String {
        let folder = self.folder.path().join("saved");
        let saving = json!({ "behavior": "allowAndName", "downloadPath": folder, "eventsEnabled": true });
        self.call("Browser.setDownloadBehavior", saving);
        self.click_on(selector);
        let saved =
            self.await_event("Browser.downloadProgress", |progress| progress["state"] != "inProgress");
        std::fs::read_to_string(folder.join(saved["guid"].as_str().unwrap())).unwrap()
    }

    /// `key` is `Tab`, `Enter`, `Escape`, `ArrowUp`, `ArrowDown` or `+`.
    pub fn press(&mut self, key: &str) {
        let codes =
            [("Tab", 9), ("Enter", 13), ("Escape", 27), ("ArrowUp", 38), ("ArrowDown", 40), ("+", 187)];
        let code = codes.iter().find(|known| known.0 == key).unwrap().1;
        for (kind, text) in [("keyDown", if key == "Enter" { "\r" } else { "" }), ("keyUp", "")] {
            let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn search(&mut self, query: &str) {
        self.type_into("#search", query);
    }

    pub fn type_into(&mut self, selector: &str, text: &str) {
        self.click_on(selector);
        self.value("document.activeElement.select()");
        self.call("Input.insertText", json!({ "text": text }));
    }

    pub fn choose(&mut self, selector: &str, option: &str) {
        let chosen = format!("Object.assign(document.querySelector('{selector}'), {{ value: '{option}' }})");
        self.value(&format!("{chosen}.dispatchEvent(new Event('input', {{ bubbles: true }}))"));
    }

    /// Follows a link to this page.
    pub fn go_to(&mut self, fragment: &str) {
        self.value(&format!(
            "(history.pushState(null, '', '{fragment}'), dispatchEvent(new Event('popstate')))"
        ));
    }

    pub fn back(&mut self) {
        self.value("new Promise(done => (addEventListener('popstate', () => done()), history.back()))");
    }

    /// Where a node is in the window, with the map in view.
    pub fn place(&mut self, node: usize) -> [f64; 2] {
        self.value("camera.box.scrollIntoView({ block: 'nearest' })");
        let place = "map((at, axis) => at + camera.box.getBoundingClientRect()['xy'[axis]])";
        serde_json::from_value(self.value(&format!("camera.position({node}).{place}"))).unwrap()
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = format!("[...document.querySelectorAll('{selector}')].map(node => node.textContent)");
        serde_json::from_value(self.value(&texts)).unwrap()
    }

    pub fn assert_nothing_loaded_or_failed(&self) {
        let events = |method: &'static str| self.events.iter().filter(move |event| event["method"] == method);
        let requests = events("Network.requestWillBeSent");
        let mut urls = requests.map(|event| event["params"]["request"]["url"].as_str().unwrap());
        assert!(urls.all(|url| url.starts_with("data:") || url.ends_with("/report.html")));
        let logged = events("Log.entryAdded").filter(|event| event["params"]["entry"]["level"] == "error");
        let failures: Vec<_> = events("Runtime.exceptionThrown").chain(logged).collect();
        assert!(failures.is_empty(), "{failures:?}");
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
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
        self.value(&format!("document.querySelector('{selector}').scrollIntoView({{ block: 'nearest' }})"));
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
