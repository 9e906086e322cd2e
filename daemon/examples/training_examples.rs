//! Serves `tests/extraction/train.py`. For each line of JSON with a page's `url` and `html`, it prints a line with that
//! page's blocks and their features, so that training sees exactly what the daemon will.

#[derive(serde::Deserialize)]
struct Page {
    url: String,
    html: String,
}

fn main() -> anyhow::Result<()> {
    for line in std::io::stdin().lines() {
        let Page { url, html } = serde_json::from_str(&line?)?;
        println!("{}", hermesd::training_examples(&html, &url.parse()?).unwrap_or_default());
    }
    Ok(())
}
