//! Tables that nobody here designed, compared with the files that they were made from.

mod c2;
mod spirv;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn read(file: &str) -> Outcome<String> {
    let folder = std::path::PathBuf::from(std::env::var("NODE_CATALOG_DATA")?);
    Ok(std::fs::read_to_string(folder.join(file))?)
}
