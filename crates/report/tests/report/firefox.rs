//! Headless Firefox, driven by its Marionette protocol on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::tab::{Browser, Mouse, wait_for};

pub struct Firefox {
    process: Child,
    stream: BufReader<TcpStream>,
}

impl Firefox {
    /// The folder's `report.html` in a window of a desk's size. Downloads go to its `saved`. It is offline, and can
    /// resolve no host.
    pub fn open(folder: &Path) -> Self {
        let settings = json!({
            "marionette.port": 0, "network.dns.disabled": true, "network.proxy.type": 0,
            "browser.download.folderList": 2, "browser.download.dir": folder.join("saved"),
            "browser.download.alwaysOpenPanel": false, "dom.ipc.processPrelaunch.enabled": false,
        });
        let line = |(name, value): (&String, &Value)| format!("user_pref({name:?}, {value});\n");
        std::fs::write(
            folder.join("user.js"),
            String::from_iter(settings.as_object().unwrap().iter().map(line)),
        )
        .unwrap();
        let mut launch = Command::new("firefox");
        launch
            .args(["--headless", "--offline", "--marionette", "--remote-allow-system-access", "--profile"])
            .arg(folder);
        launch.env("HOME", folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let process = launch.spawn().expect("is firefox on the PATH?");
        let port =
            || std::fs::read_to_string(folder.join("MarionetteActivePort")).ok()?.trim().parse::<u16>().ok();
        let stream = BufReader::new(wait_for(|| TcpStream::connect(("127.0.0.1", port()?)).ok()));
        let mut tab = Self { process, stream };
        tab.receive();
        tab.call("WebDriver:NewSession", json!({}));
        tab.call("WebDriver:SetTimeouts", json!({ "script": 300_000 }));
        tab.call("WebDriver:SetWindowRect", json!({ "width": 1280, "height": 930 }));
        tab.call("WebDriver:Navigate", json!({ "url": format!("file://{}/report.html", folder.display()) }));
        tab
    }

    /// Each message follows its length and a colon.
    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.stream.read_until(b':', &mut length).unwrap();
        let length =
            String::from_utf8_lossy(&length).trim_end_matches(':').parse().expect("firefox did not answer");
        serde_json::from_reader((&mut self.stream).take(length)).unwrap()
    }

    fn call(&mut self, command: &str, params: Value) -> Value {
        let message = json!([0, 0, command, params]).to_string();
        self.stream.get_mut().write_all(format!("{}:{message}", message.len()).as_bytes()).unwrap();
        let mut answer = self.receive();
        assert!(answer[2].is_null(), "{command} {params}: {answer}");
        answer[3].take()
    }

    /// Runs a script in the browser's own window.
    fn outside(&mut self, script: &str) -> Value {
        self.call("Marionette:SetContext", json!({ "value": "chrome" }));
        let value =
            self.call("WebDriver:ExecuteScript", json!({ "script": script, "args": [] }))["value"].take();
        self.call("Marionette:SetContext", json!({ "value": "content" }));
        value
    }

    fn act(&mut self, device: &str, actions: Value) {
        self.call(
            "WebDriver:PerformActions",
            json!({ "actions": [{ "type": device, "id": device, "actions": actions }] }),
        );
    }
}

impl Browser for Firefox {
    /// A script element is the one way into the page's scope that its policy leaves open.
    fn evaluate(&mut self, expression: &str) -> Value {
        let script = "const [expression, done] = arguments, script = document.createElement('script');
            window.addEventListener('answer', event => done(event.detail), { once: true });
            script.textContent = `${expression}.then(value => ({ value }), error => ({ error: String(error) }))
                .then(answer => dispatchEvent(new CustomEvent('answer', { detail: JSON.stringify(answer) })))`;
            document.head.append(script);
            script.remove();";
        let text =
            self.call("WebDriver:ExecuteAsyncScript", json!({ "script": script, "args": [expression] }));
        let mut answer: Value = serde_json::from_str(text["value"].as_str().unwrap()).unwrap();
        assert!(answer["error"].is_null(), "{expression}: {answer}");
        answer["value"].take()
    }

    fn reload(&mut self) {
        self.call("WebDriver:Refresh", json!({}));
    }

    fn mouse(&mut self, action: Mouse, [x, y]: [f64; 2]) {
        let (moved, button) =
            (json!({ "type": "pointerMove", "x": x, "y": y }), |kind| json!({ "type": kind, "button": 0 }));
        match action {
            Mouse::Move | Mouse::Drag => self.act("pointer", json!([moved])),
            Mouse::Down => self.act("pointer", json!([moved, button("pointerDown")])),
            Mouse::Up => self.act("pointer", json!([button("pointerUp")])),
            Mouse::Wheel(pixels) => {
                let [x, y] = [x, y].map(|at| at.round() as i32);
                self.act(
                    "wheel",
                    json!([{ "type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": pixels }]),
                );
            }
        }
    }

    fn press(&mut self, key: &str) {
        let codes = [
            ("Tab", "\u{e004}"),
            ("Enter", "\u{e006}"),
            ("Escape", "\u{e00c}"),
            ("ArrowUp", "\u{e013}"),
            ("ArrowDown", "\u{e015}"),
        ];
        self.insert(codes.iter().find(|known| known.0 == key).map_or(key, |known| known.1));
    }

    fn insert(&mut self, text: &str) {
        let strokes = |key: char| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        self.act("key", text.chars().flat_map(strokes).collect());
    }

    fn prefer(&mut self, scheme: &str) {
        self.outside(&format!(
            "gBrowser.selectedBrowser.browsingContext.prefersColorSchemeOverride = '{scheme}'"
        ));
    }

    /// A load that the page's policy forbids is among the errors.
    fn failures(&mut self) -> Vec<Value> {
        let errors = "return Services.console.getMessageArray().map(String)
            .filter(text => text.startsWith('[JavaScript Error') && text.includes('report.html'))";
        serde_json::from_value(self.outside(errors)).unwrap()
    }

    fn control_names(&mut self) -> Vec<Value> {
        let script =
            "return [...document.querySelectorAll('button, input, select, [role=img], [role=application]')]
            .filter(control => control.checkVisibility())";
        let controls =
            self.call("WebDriver:ExecuteScript", json!({ "script": script, "args": [] }))["value"].take();
        let name = |control: &Value| {
            let id = control.as_object().unwrap().values().next();
            self.call("WebDriver:GetComputedLabel", json!({ "id": id }))["value"].take()
        };
        controls.as_array().unwrap().iter().map(name).collect()
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
