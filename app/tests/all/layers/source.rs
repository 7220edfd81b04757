//! What a source file names in its own crate, however the paths are written.

use std::collections::HashMap;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit_mut::{self, VisitMut};

/// From the crate's root: `["editor", "panels", "log"]`.
pub type ModulePath = Vec<String>;

pub struct Source {
    /// Below `src`, with `/` between folders.
    pub file: String,
    pub module: ModulePath,
    /// Every path that it imports or spells out.
    pub paths: Vec<ModulePath>,
    /// The types to which it adds methods.
    pub extended: Vec<String>,
}

impl Source {
    pub fn parse(file: &str, text: &str) -> Self {
        let segments = file.trim_end_matches(".rs").split('/').filter(|it| !["mod", "lib", "main"].contains(it));
        let module: ModulePath = segments.map(str::to_owned).collect();
        let mut reader = Reader { module: module.clone(), ..Reader::default() };
        reader.visit_file_mut(&mut syn::parse_file(text).unwrap_or_else(|error| panic!("{file}: {error}")));
        let paths = reader.written.iter().filter_map(|written| reader.resolve(written)).collect();
        Self { file: file.to_owned(), module, paths, extended: reader.extended }
    }

    pub fn all_in(root: &Path) -> Vec<Self> {
        let mut sources = Vec::new();
        let mut folders = vec![root.to_owned()];
        while let Some(folder) = folders.pop() {
            for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    folders.push(path);
                } else if path.extension().is_some_and(|it| it == "rs") {
                    let file = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
                    sources.push(Self::parse(&file, &std::fs::read_to_string(&path).unwrap()));
                }
            }
        }
        sources.sort_by(|a, b| a.file.cmp(&b.file));
        sources
    }
}

/// A path as it stands in the text.
#[derive(Clone)]
struct Written {
    within: ModulePath,
    segments: Vec<String>,
}

#[derive(Default)]
struct Reader {
    module: ModulePath,
    written: Vec<Written>,
    /// What each imported name stands for.
    imports: HashMap<String, Written>,
    extended: Vec<String>,
}

impl Reader {
    fn note(&mut self, segments: Vec<String>) -> Written {
        let written = Written { within: self.module.clone(), segments };
        self.written.push(written.clone());
        written
    }

    fn note_import(&mut self, mut segments: Vec<String>, tree: &syn::UseTree) {
        let (name, alias) = match tree {
            syn::UseTree::Path(path) => {
                segments.push(path.ident.to_string());
                return self.note_import(segments, &path.tree);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.note_import(segments.clone(), item));
            }
            syn::UseTree::Glob(_) => {
                self.note(segments);
                return;
            }
            syn::UseTree::Name(name) => (&name.ident, None),
            syn::UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        segments.extend((name != "self").then(|| name.to_string()));
        let alias = alias.or(segments.last().cloned()).unwrap_or_default();
        let written = self.note(segments);
        self.imports.insert(alias, written);
    }

    /// A macro's arguments are not parsed, so any run of words joined by `::` counts as a path.
    fn note_tokens(&mut self, tokens: TokenStream) {
        let mut segments = Vec::new();
        let mut colons = 0;
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.note(std::mem::take(&mut segments));
            }
            match token {
                TokenTree::Ident(word) => segments.push(word.to_string()),
                TokenTree::Group(group) => self.note_tokens(group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.note(segments);
    }

    /// None for a path into another crate, or into the module itself.
    fn resolve(&self, written: &Written) -> Option<ModulePath> {
        let (first, rest) = written.segments.split_first()?;
        let Some(import) = self.imports.get(first).filter(|_| !rest.is_empty()) else { return anchored(written) };
        Some([anchored(import)?, rest.to_vec()].concat())
    }
}

fn anchored(written: &Written) -> Option<ModulePath> {
    let mut path = written.within.clone();
    if !["crate", "super", "self"].contains(&written.segments.first()?.as_str()) {
        return None;
    }
    for segment in &written.segments {
        match segment.as_str() {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "self" => {}
            name => path.push(name.to_owned()),
        }
    }
    Some(path)
}

impl VisitMut for Reader {
    fn visit_item_use_mut(&mut self, item: &mut syn::ItemUse) {
        self.note_import(Vec::new(), &item.tree);
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        self.note(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit_mut::visit_path_mut(self, path);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        self.visit_path_mut(&mut call.path);
        self.note_tokens(call.tokens.clone());
    }

    fn visit_item_mod_mut(&mut self, item: &mut syn::ItemMod) {
        self.module.push(item.ident.to_string());
        visit_mut::visit_item_mod_mut(self, item);
        self.module.pop();
    }

    fn visit_item_impl_mut(&mut self, item: &mut syn::ItemImpl) {
        if let (None, syn::Type::Path(ty)) = (&item.trait_, &*item.self_ty) {
            self.extended.extend(ty.path.segments.last().map(|segment| segment.ident.to_string()));
        }
        visit_mut::visit_item_impl_mut(self, item);
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility_mut(&mut self, _: &mut syn::Visibility) {}
}
