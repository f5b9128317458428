use crate::support::{Folder, PEOPLE, largest_difference};

const QUICK: &str = "--method smoothed --dim 4";

#[test]
fn every_node_gets_a_row_and_nothing_else_is_left() {
    let folder = Folder::new();
    let printed = folder.ok(&format!("embed {PEOPLE} --set steps=2 --out v.csv"));
    assert_eq!(printed.out, "");
    assert!(
        printed.err.contains("12 nodes, 17 edges") && !printed.err.contains(['\r', '\x1b']),
        "{}",
        printed.err
    );
    assert!(folder.text("v.csv").starts_with("id,0,1,2,"));
    assert_eq!(folder.vectors("v.csv").values().dim(), (12, 300));
    assert_eq!(folder.new_files(), ["v.csv"]);
    assert_eq!(folder.ok(&format!("embed {PEOPLE} {QUICK} --out v.csv --quiet")).err, "");
}

#[test]
fn all_formats_and_the_library_hold_the_same_vectors() {
    let folder = Folder::new();
    let expected = nettention::Embedder::new("smoothed").dim(4).fit(&folder.network()).unwrap().vectors;
    for name in ["v.csv", "v.tsv", "v.parquet", "v.npz", "v.txt"] {
        folder.ok(&format!("embed {PEOPLE} {QUICK} --out {name}"));
        assert!(largest_difference(&expected, &folder.vectors(name)) < 1e-6, "{name}");
    }
}

#[test]
fn a_data_set_is_found_by_name() {
    let folder = Folder::new();
    folder.ok(&format!("embed cora {QUICK} --out v.npz"));
    assert_eq!(folder.vectors("v.npz").values().dim(), (2708, 4));
}

#[test]
fn one_seed_gives_the_same_files_at_any_thread_count() {
    let folder = Folder::planted();
    let files = |flags: &str| {
        folder.ok(&format!("embed {PEOPLE} --dim 8 --set steps=5 --out v.npz --model m.safetensors {flags}"));
        (folder.bytes("v.npz"), folder.bytes("m.safetensors"))
    };
    let one_thread = files("--threads 1");
    assert!(one_thread == files("--threads 3"));
    assert!(one_thread.0 != files("--seed 1").0);
}

#[test]
fn the_label_never_reaches_training() {
    let folder = Folder::new();
    let vectors = |flags: &str| {
        folder.ok(&format!("embed {PEOPLE} --dim 4 --set steps=3 --out v.csv {flags}"));
        folder.text("v.csv")
    };
    assert_eq!(vectors("--label team"), vectors("--ignore team"));
    assert_ne!(vectors("--label team"), vectors(""));
}

#[test]
fn a_bad_output_is_refused_before_the_graph_is_read() {
    let folder = Folder::new();
    folder.write("edges.csv", "source,target,weight\na,b,-1\n");
    std::fs::create_dir(folder.path("folder.csv")).unwrap();
    for (flags, cause) in [
        ("--out absent/v.csv", "absent"),
        ("--out folder.csv", "folder.csv"),
        ("--out v.doc", "parquet"),
        ("--out ./people.csv", "input"),
        ("--out v.csv --model edges.csv", "input"),
        ("--out v.csv --checkpoint people.csv --restart", "input"),
        ("--out v.csv --model ./v.csv", "two outputs"),
        ("--out v.csv --model absent/m", "absent"),
    ] {
        folder.refuses(&format!("embed {PEOPLE} {flags}"), 1, cause);
    }
}

#[test]
fn an_output_may_not_replace_a_file_of_the_graphs_folder() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("g")).unwrap();
    folder.write("g/g.cites", "a\tb\n");
    folder.write("g/g.content", "a\t0\t1\tx\nb\t1\t0\ty\n");
    folder.refuses(&format!("embed g {QUICK} --out v.csv --model g/g.cites"), 1, "input");
}

#[test]
fn an_id_that_the_format_cannot_hold_is_refused_before_training() {
    let folder = Folder::new();
    folder.write("edges.csv", "source,target\nNew York,Paris\n");
    folder.refuses("embed edges.csv --set steps=1000000 --out v.txt", 1, "New York");
}

#[cfg(unix)]
#[test]
fn outputs_that_are_links_to_new_files_stay_links() {
    let folder = Folder::new();
    for (link, file) in [("v.csv", "today.csv"), ("m", "today.safetensors")] {
        std::os::unix::fs::symlink(file, folder.path(link)).unwrap();
    }
    folder.ok(&format!("embed {PEOPLE} {QUICK} --out v.csv --model m"));
    assert!(folder.path("v.csv").is_symlink() && folder.path("m").is_symlink());
    assert_eq!(folder.vectors("today.csv").values().dim(), (12, 4));
}

#[test]
fn a_download_goes_through_the_proxy() {
    use std::io::{BufRead, BufReader, Write};

    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", proxy.local_addr().unwrap());
    let (tell, heard) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (client, _) = proxy.accept().unwrap();
        let mut reader = BufReader::new(&client);
        let request =
            Vec::from_iter((&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        write!(&client, "HTTP/1.1 200 OK\r\n\r\n").unwrap();
        tell.send((request[0].clone(), reader.fill_buf().unwrap()[0])).unwrap();
    });
    let folder = Folder::new();
    let mut command = folder.command("inspect wiki --data-dir cache");
    let output = command.env_clear().env("HTTPS_PROXY", address).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let (request, first_byte) = heard.try_recv().unwrap();
    assert!(request.starts_with("CONNECT raw.githubusercontent.com:443"), "{request}");
    assert_eq!(first_byte, 22, "a TLS handshake follows");
}
