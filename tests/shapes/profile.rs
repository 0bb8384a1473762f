use torno::glam::DVec2;
use torno::shapes::Profile;

fn read(contents: impl AsRef<[u8]>) -> Result<Profile, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cup.csv");
    std::fs::write(&path, contents).unwrap();
    Profile::read(&path).map_err(|fault| fault.to_string())
}

#[test]
fn every_way_of_saving_gives_the_same_rows() {
    let wanted = [DVec2::new(10.5, -1.0), DVec2::new(8.0, 20.25)];
    let spellings: [&[u8]; _] = [
        b"10.5,-1\n8,20.25",
        b"\xef\xbb\xbfr;y\r\n10,5;-1\r\n8;20,25\r\n",
        b"# cup\n\n  10.5   -1 # foot\n  8   20.25\n",
        b"10,5 -1\r8 20,25\r",
        b"10.5, -1\n8 , 20.25\n",
        b"Cup number 2,,\n,,\nRadius (mm),Height (mm),\n10.5,-1,\n,,\n8,2.025E+01,\n",
        b"sep=;\n\"r\";\"y\"\n\"10.5\";\"-1\"\n+8;20.25\n",
        b"r,y\n\"10,5\",-1\n8,\"20,25\"\n",
        b"y\tr\n-1\t10.5\n20.25\t8\n",
        b",note,r,y\n0,foot,10.5,-1\n1,rim,8,20.25\n",
        b"diameter (mm) height (mm)\n21 -1\n16 20.25\n",
        b"Rayon;H\xf6he\n10.5;\xe2\x88\x921\n8;20.25\n",
    ];
    for text in spellings {
        assert_eq!(read(text).as_ref().map(Profile::rows), Ok(&wanted[..]), "{}", text.escape_ascii());
    }
}

#[test]
fn a_bad_row_is_named_by_file_and_line() {
    let cases = [
        ("1,0\n\n2,x\n", "cup.csv:3: `x` is not a number"),
        ("1O,0\n2,1\n3,2\n", "cup.csv:1: `1O` is not a number"),
        ("1,5,0\n2,5,1\n", "cup.csv:1: `1,5,0` is not two numbers"),
        ("r,y\n1,0\n2\n", "cup.csv:3: `2` is not two numbers"),
        ("1;0.5\n2;1,200\n", "cup.csv:2: `1,200` has another decimal mark"),
        ("1,0\n-2,1\n", "cup.csv:2: the radius -2 is negative"),
        ("1,0\nnan,1\n", "cup.csv:2: a number is not finite"),
        ("1,0\n#DIV/0!,1\n2,2\n", "cup.csv:2: `#DIV/0!` is a spreadsheet's error"),
        ("r,y\n,1\n", "cup.csv:2: a cell is empty"),
        ("r,y\n", "cup.csv: a profile needs"),
        ("1\0,\x000\0", "UTF-8"),
    ];
    for (text, words) in cases {
        let fault = read(text).unwrap_err();
        assert!(fault.contains(words), "{fault}");
    }
    assert!(read("1,2\n".repeat(30_000)).unwrap_err().contains("20000"));
}

#[test]
fn a_saved_profile_reads_back_exactly_and_spares_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("vase.csv");
    let profile = Profile::from_formula("1 + sin(y + t)/3", 7.0, 50, 0.2).unwrap();
    profile.save(&path, &[]).unwrap();
    assert_eq!(Profile::read(&path).unwrap(), profile);
    assert!(profile.save(&path, std::slice::from_ref(&path)).is_err());
}
