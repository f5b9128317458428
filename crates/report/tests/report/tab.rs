//! A page in a browser, and what a reader does there.

use serde_json::Value;

use crate::chromium::Chromium;
use crate::firefox::Firefox;

/// What differs between browsers. Input goes through the browser, as a person's would.
pub trait Browser {
    /// The value of a JavaScript promise in the page's own scope.
    fn evaluate(&mut self, expression: &str) -> Value;
    fn reload(&mut self);
    fn mouse(&mut self, action: Mouse, place: [f64; 2]);
    /// `key` is `Tab`, `Enter`, `Escape`, `ArrowUp`, `ArrowDown` or `+`.
    fn press(&mut self, key: &str);
    fn insert(&mut self, text: &str);
    /// `light` or `dark`.
    fn prefer(&mut self, scheme: &str);
    /// What the page threw or logged as an error, and what it tried to load.
    fn failures(&mut self) -> Vec<Value>;
    /// What a screen reader calls each control.
    fn control_names(&mut self) -> Vec<Value>;
}

#[derive(Clone, Copy)]
pub enum Mouse {
    Move,
    Down,
    Drag,
    Up,
    /// By so many pixels.
    Wheel(i32),
}

/// The browser ends before its folder is removed.
pub struct Tab {
    pub browser: Box<dyn Browser>,
    folder: tempfile::TempDir,
}

impl Tab {
    /// The page in Chromium at the widths of a desk and of a phone, and then in Firefox.
    pub fn each(page: &str) -> impl Iterator<Item = Self> {
        [Some(1280), Some(390), None].into_iter().map(move |width| {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("report.html"), page).unwrap();
            std::fs::create_dir(folder.path().join("saved")).unwrap();
            let browser: Box<dyn Browser> = match width {
                Some(width) => Box::new(Chromium::open(folder.path(), width)),
                None => Box::new(Firefox::open(folder.path())),
            };
            let mut tab = Self { browser, folder };
            println!("in {}", tab.value("[navigator.userAgent, innerWidth]"));
            tab
        })
    }

    /// The value of a JavaScript expression, once the page has drawn what is pending.
    pub fn value(&mut self, expression: &str) -> Value {
        let drawn = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
        self.browser.evaluate(&format!("{drawn}.then(() => ({expression}))"))
    }

    /// The text of the file that a click saves.
    pub fn download(&mut self, selector: &str) -> String {
        self.click_on(selector);
        let folder = self.folder.path().join("saved");
        wait_for(|| {
            let files = Vec::from_iter(folder.read_dir().unwrap().map(|file| file.unwrap().path()));
            let [file] = &files[..] else { return None };
            let is_whole =
                |text: &String| file.extension().is_some_and(|it| it == "csv") && text.ends_with("\r\n");
            let text = std::fs::read_to_string(file).ok().filter(is_whole)?;
            std::fs::remove_file(file).ok().map(|()| text)
        })
    }

    pub fn press(&mut self, key: &str) {
        self.browser.press(key);
    }

    pub fn search(&mut self, query: &str) {
        self.type_into("#search", query);
    }

    pub fn type_into(&mut self, selector: &str, text: &str) {
        self.click_on(selector);
        self.value("document.activeElement.select()");
        self.browser.insert(text);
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

    pub fn text(&mut self, selector: &str) -> String {
        self.value(&format!("document.querySelector('{selector}').textContent")).as_str().unwrap().into()
    }

    pub fn click(&mut self, place: [f64; 2]) {
        self.browser.mouse(Mouse::Down, place);
        self.browser.mouse(Mouse::Up, place);
    }

    pub fn click_on(&mut self, selector: &str) {
        self.value(&format!("document.querySelector('{selector}').scrollIntoView({{ block: 'nearest' }})"));
        let bounds =
            self.value(&format!("document.querySelector('{selector}').getBoundingClientRect().toJSON()"));
        self.click(["x", "y"].map(|axis| bounds[axis].as_f64().unwrap() + 8.0));
    }

    pub fn assert_nothing_loaded_or_failed(&mut self) {
        assert_eq!(self.browser.failures(), [Value::Null; 0]);
    }
}

/// For what a browser does on the disk, of which it sends no word.
pub fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let attempt = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        found()
    };
    (0..6000).find_map(attempt).expect("the browser never got there")
}
