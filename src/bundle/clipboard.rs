//! The system's clipboard, through whichever of its tools is installed.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};

const TOOLS: [(&str, &[&str]); 5] = [
    ("pbcopy", &[]),
    ("wl-copy", &[]),
    ("xclip", &["-selection", "clipboard"]),
    ("xsel", &["--clipboard", "--input"]),
    ("clip.exe", &[]),
];

pub fn copy(content: &[u8]) -> Result<()> {
    if !TOOLS.iter().any(|(tool, arguments)| pipe(tool, arguments, content).unwrap_or(false)) {
        bail!(
            "no clipboard can be reached: on a Linux desktop, install wl-clipboard or xclip; \
             or write a file with `judge bundle -o FILE`"
        );
    }
    Ok(())
}

fn pipe(tool: &str, arguments: &[&str], content: &[u8]) -> std::io::Result<bool> {
    // Windows reads bytes in the console's code page unless they are UTF-16.
    let wide = (tool == "clip.exe" && !content.is_ascii()).then(|| {
        String::from_utf8_lossy(content).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    });
    // The X and Wayland tools stay behind to serve the text, and must not hold the judge's pipes open.
    let mut command = Command::new(tool);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    let written = child
        .stdin
        .take()
        .is_some_and(|mut stdin| stdin.write_all(wide.as_deref().unwrap_or(content)).is_ok());
    Ok(child.wait()?.success() && written)
}
