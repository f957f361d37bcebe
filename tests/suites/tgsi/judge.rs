//! The virglrenderer judge passes what is right and fails what is wrong, with our compiler left out.

use shaderlens_judges::virgl::{Draw, Stage};
use shaderlens_judges::{Picture, Scene, Verdict};

fn is_green(code: &str) -> Verdict {
    let text =
        format!("FRAG\nDCL OUT[0], COLOR\nDCL TEMP[0]\nIMM[0] FLT32 {{0.0, 1.0, 0.0, 1.0}}\n{code}\nEND\n");
    Draw::of_fragment(Stage::new(text), &Scene::covering(2, 2)).run()?.is_all(Picture::GREEN)
}

#[test]
fn tells_right_from_wrong() {
    let right = "MOV OUT[0], IMM[0]";
    let wrong = [
        ("MOV OUT[0], IMM[0].yxzw", "wrong colour"),
        ("MOV OUT[0], IMM[0]\nKILL", "wrong colour"),
        ("FROB OUT[0], IMM[0]", "returns 22"),
        ("MOV OUT[0], IMM[0].y", "returns 22"),
        // For these it returns success, and the last even draws green.
        ("UIF IMM[0].yyyy\nMOV OUT[0], IMM[0]", "returns 0 and logs"),
        ("PK2H TEMP[0], IMM[0]\nMOV OUT[0], IMM[0]", "returns 0 and logs"),
    ];
    for (code, complaint) in wrong {
        let message = is_green(code).expect_err(code);
        assert!(message.contains(complaint), "{code}: {message}");
        assert_eq!(is_green(right), Ok(()), "after {code}");
    }
}

#[test]
fn takes_more_text_than_one_command_holds() {
    let code = format!("MOV TEMP[0], IMM[0]{}\nMOV OUT[0], TEMP[0]", " ".repeat(300_000));
    assert_eq!(is_green(&code), Ok(()));
}
