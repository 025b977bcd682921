//! Which module of the crate uses which, as far as its source text says.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use itertools::Itertools;

/// From the top of the crate, such as `["sim", "gates"]`.
pub type ModulePath = Vec<String>;

pub struct Module {
    /// Without comments and unit tests.
    pub code: String,
    /// Every path that it names, before re-exports are followed.
    paths: Vec<ModulePath>,
}

pub struct Crate(pub BTreeMap<ModulePath, Module>);

impl Crate {
    pub fn read() -> Self {
        let mut sources = BTreeMap::new();
        collect(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
        Self::of(sources)
    }

    pub fn of(sources: BTreeMap<ModulePath, String>) -> Self {
        let module = |(path, source): (&ModulePath, &String)| {
            let lines = source.lines().take_while(|line| *line != "mod tests {");
            let code = lines.filter(|line| !line.trim_start().starts_with("//")).join("\n");
            let is_child = |name: &str| sources.contains_key(&[&path[..], &[name.into()]].concat());
            let paths = written_paths(&code).into_iter().filter_map(|written| {
                let ups = written.iter().take_while(|it| *it == "super").count();
                match written[0].as_str() {
                    "crate" => Some(written[1..].to_vec()),
                    "self" => Some([path, &written[1..]].concat()),
                    "super" => Some([&path[..path.len() - ups], &written[ups..]].concat()),
                    name => is_child(name).then(|| [&path[..], &written].concat()),
                }
            });
            (path.clone(), Module { paths: paths.collect(), code })
        };
        Self(sources.iter().map(module).collect())
    }

    /// Each module, with a module that defines something that it uses.
    pub fn imports(&self) -> impl Iterator<Item = (&ModulePath, ModulePath)> {
        let all =
            self.0.iter().flat_map(|(user, it)| it.paths.iter().map(move |path| (user, path)));
        all.map(|(user, path)| (user, self.home(path))).unique()
    }

    fn home(&self, path: &[String]) -> ModulePath {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let (module, Some(name)) = (&path[..depth], path.get(depth)) else { return path.to_vec() };
        let inner = self.0[module].paths.iter().filter(|it| it.len() > depth + 1);
        let mut inner =
            inner.filter(|it| it.starts_with(module) && self.0.contains_key(&it[..=depth]));
        let reexport = inner.clone().find(|it| it.last() == Some(name)).cloned();
        let reexport = reexport.or_else(|| {
            let glob = inner.find(|it| it.last().is_some_and(|last| last == "*"))?;
            Some([&glob[..glob.len() - 1], std::slice::from_ref(name)].concat())
        });
        reexport.map_or_else(|| module.to_vec(), |path| self.home(&path))
    }
}

fn collect(folder: &Path, module: &[String], sources: &mut BTreeMap<ModulePath, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [module, &[name.into()]].concat();
        if path.is_dir() {
            collect(&path, &inner, sources);
        } else if path.extension().is_some_and(|it| it == "rs")
            && !["main", "tests"].contains(&name)
        {
            let own = if ["lib", "mod"].contains(&name) { module.to_vec() } else { inner };
            sources.insert(own, fs::read_to_string(path).unwrap());
        }
    }
}

/// The paths of two or more names, with `a::{b, c}` as `a::b` and `a::c`.
fn written_paths(code: &str) -> Vec<Vec<String>> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let code = code.replace("::", "·");
    let chunks = code.chars().chunk_by(|&c| if is_name(c) { None } else { Some(c) });
    let tokens = chunks.into_iter().flat_map(|(sign, chunk)| match sign {
        None => vec![chunk.collect()],
        Some(_) => chunk.filter(|c| !c.is_whitespace()).map(String::from).collect(),
    });
    let (mut paths, mut prefixes) = (vec![], Vec::<Vec<String>>::new());
    let (mut path, mut is_open) = (vec![], false);
    for token in tokens {
        let is_segment = token.starts_with(is_name) || token == "*";
        match token.as_str() {
            "·" => is_open = true,
            "{" if is_open => prefixes.push(path.clone()),
            _ if is_open && is_segment => {
                path.extend((token != "self").then_some(token));
                is_open = false;
            }
            _ => {
                let ended = std::mem::take(&mut path);
                paths.extend((ended.len() > 1).then_some(ended));
                is_open = token == "," && !prefixes.is_empty();
                match token.as_str() {
                    "," if is_open => path.clone_from(&prefixes[prefixes.len() - 1]),
                    "}" => _ = prefixes.pop(),
                    _ if is_segment => path.push(token),
                    _ => {}
                }
            }
        }
    }
    paths
}
