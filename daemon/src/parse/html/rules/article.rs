//! Selects the text of an article or a blog post, without the boilerplate around it.

use super::{
    super::{
        head::Head,
        table,
        tree::{Id, Role, Tree},
    },
    region::has_a_price,
    trim::trim,
};

/// Text shorter than this is a label, not a sentence.
pub const SENTENCE_CHARS: u32 = 40;
const MIN_ARTICLE_CHARS: f32 = 100.0;
const MAX_BYLINE_CHARS: u32 = 200;
const MAX_TEASER_CHARS: f32 = 300.0;

/// How many characters of prose are under each node, not counting boilerplate.
struct Prose {
    total: Vec<f32>,
    /// Like `total`, but prose counts for less the deeper it is nested below the node.
    near: Vec<f32>,
}

/// Returns the element that holds the article. The headline is dropped, since it would only repeat the title.
pub fn select(tree: &mut Tree, head: &Head, headline: Option<Id>) -> Option<Id> {
    let says = head.declares_article();
    if says == Some(false) {
        return None;
    }
    let prose = Prose::of(tree);
    let core = core(tree, &prose, headline).filter(|core| prose.total[*core] >= MIN_ARTICLE_CHARS)?;
    let root = widen(tree, &prose, core, headline);
    // A front page may declare itself an article, and its longest teaser must not be mistaken for one.
    let is_a_teaser = prose.total[root] < MAX_TEASER_CHARS && prose.total[root] * 4.0 < prose.total[0];
    if says.is_none() && !looks_like_article(tree, &prose, core, root, headline)
        || is_a_teaser
        || tree[root].is_linked_over(70)
        || is_in_a_thread(tree, core, headline)
    {
        return None;
    }
    let mut trimmed = tree.clone();
    headline.into_iter().filter(|id| *id > root).for_each(|id| trimmed.drop_node(id));
    trim(&mut trimmed, root, head);
    // Page builders name every part of an article as if it stood beside one, and trimming then leaves nothing.
    (trimmed.kept_chars(root) as f32 >= prose.total[core] / 2.0).then_some(())?;
    *tree = trimmed;
    Some(root)
}

impl Prose {
    fn of(tree: &Tree) -> Self {
        let count = tree.subtree(0).end;
        let (mut own, mut prose) = (vec![(0, 0); count], Self { total: vec![0.0; count], near: vec![0.0; count] });
        let mut has_breaks = vec![false; count];
        for id in tree.subtree(0).rev() {
            let node = &tree[id];
            let (plain, linked) = if node.is_text() { (node.chars, 0) } else { own[id] };
            let (plain, linked) = if node.is_link() { (0, plain + linked) } else { (plain, linked) };
            let mut passed_up = prose.near[id] / 2.0;
            if node.is_block() && !node.is_heading() && plain >= SENTENCE_CHARS && plain > linked {
                prose.total[id] += plain as f32;
                // Text divided by `<br>` has no paragraph elements, so the element that holds it is
                // itself the container.
                prose.near[id] += if has_breaks[id] { plain as f32 } else { 0.0 };
                passed_up += if has_breaks[id] && node.tag() != "p" { plain as f32 / 2.0 } else { plain as f32 };
            }
            let Some(parent) = tree.parent(id).filter(|_| node.role == Role::Content) else { continue };
            if !node.is_block() {
                own[parent] = (own[parent].0 + plain, own[parent].1 + linked);
                has_breaks[parent] |= node.tag() == "br" || has_breaks[id];
            }
            prose.total[parent] += prose.total[id];
            prose.near[parent] += passed_up;
        }
        prose
    }
}

/// The heading that the page's title repeats, or else the longest `h1`.
pub fn headline(tree: &Tree, head: &Head) -> Option<Id> {
    let letters = |text: &str| text.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    let titles = [letters(&head.title), letters(&head.social_title)];
    let headings = || tree.subtree(0).filter(|id| tree[*id].is_heading() && (1..400).contains(&tree[*id].chars));
    let repeated = headings().filter_map(|id| {
        let text = letters(&tree.text(id));
        let is_most_of = |title: &String| title.contains(&text) && text.len() * 5 > title.len() * 2;
        titles.iter().any(is_most_of).then_some((text.len(), tree[id].tag() == "h1", std::cmp::Reverse(id)))
    });
    let firsts = headings().filter(|id| tree[*id].tag() == "h1" && !tree[*id].is_linked_over(90));
    repeated.max().map(|(.., id)| id.0).or(firsts.max_by_key(|id| tree[*id].chars).filter(|id| tree[*id].chars > 15))
}

/// Finds the core of the article: the element that holds the most prose most directly.
fn core(tree: &Tree, prose: &Prose, headline: Option<Id>) -> Option<Id> {
    let holds_headline = |id: Id| headline.is_some_and(|headline| tree.subtree(id).contains(&headline));
    let score = |id: Id| {
        let doubts = tree.ancestors(id).filter(|outer| tree[*outer].role != Role::Content && !holds_headline(*outer));
        let trust: f32 = doubts.map(|outer| if is_comment(tree, outer) { 0.05 } else { 0.4 }).product();
        let naming = if is_named_as_article(tree, id) { 1.5 } else { 1.0 };
        // An article follows its headline closely, so penalise prose in between: a much later block is another article.
        let between = headline.filter(|headline| *headline < id).map_or(0, |headline| {
            let before = tree.ancestors(id).take_while(|outer| !holds_headline(*outer));
            before
                .flat_map(|outer| {
                    tree.children(tree.parent(outer).unwrap_or(0))
                        .filter(move |other| (headline..outer).contains(other))
                })
                .map(|other| prose.total[other] as u32)
                .sum()
        });
        prose.near[id] * trust * naming / (1.0 + between as f32 / 1000.0)
    };
    let mut candidates: Vec<Id> = tree.subtree(0).filter(|id| prose.near[*id] > 0.0).collect();
    candidates.sort_by(|one, other| prose.near[*other].total_cmp(&prose.near[*one]));
    candidates
        .into_iter()
        .take(100)
        .map(|id| (id, score(id)))
        .max_by(|one, other| one.1.total_cmp(&other.1))
        .map(|(id, _)| id)
}

pub fn is_comment(tree: &Tree, id: Id) -> bool {
    matches!(tree[id].tag(), "footer" | "nav") || tree[id].is_named(&["comment"])
}

/// Whether the core is one of several similar posts under one headline, each with an author, as in a forum thread.
fn is_in_a_thread(tree: &Tree, core: Id, headline: Option<Id>) -> bool {
    let has_author = |post: Id| {
        tree.subtree(post).any(|id| {
            (1..MAX_BYLINE_CHARS).contains(&tree[id].chars) && tree[id].is_named(&["author", "user", "poster"])
        })
    };
    let kind = |id: Id| (tree[id].tag(), tree[id].attribute("class").split_ascii_whitespace().next());
    let mut posts =
        tree.ancestors(core).take_while(|id| headline.is_none_or(|headline| !tree.subtree(*id).contains(&headline)));
    posts.any(|post| {
        siblings(tree, post).any(|other| kind(other) == kind(post) && kind(post) != ("div", None) && has_author(other))
            && has_author(post)
    })
}

/// Decides whether a page with no declared type is an article. The test is strict, because shops and forums use the
/// same themes as blogs.
fn looks_like_article(tree: &Tree, prose: &Prose, core: Id, root: Id, headline: Option<Id>) -> bool {
    let Some(frame) =
        headline.and_then(|headline| tree.ancestors(root).find(|id| tree.subtree(*id).contains(&headline)))
    else {
        return false;
    };
    let class = |id: Id| tree[id].attribute("class");
    let has_lookalike = !class(core).is_empty()
        && tree.subtree(0).any(|id| class(id) == class(core) && !tree.subtree(root).contains(&id));
    let mut beside = tree.ancestors(root).take_while(|id| *id != frame).flat_map(|id| siblings(tree, id));
    is_named_as_article(tree, core)
        && prose.total[root] > MAX_TEASER_CHARS
        && !has_lookalike
        && !beside.any(|other| tree[other].role == Role::Content && has_a_price(tree, other))
}

fn siblings(tree: &Tree, id: Id) -> impl Iterator<Item = Id> {
    tree.parent(id).into_iter().flat_map(|parent| tree.children(parent)).filter(move |other| *other != id)
}

/// Whether the node contains a data table, a list or a code block. These are content, but do not count as prose.
fn has_structure(tree: &Tree, id: Id) -> bool {
    let mut inner = id;
    while inner < tree.subtree(id).end {
        let node = &tree[inner];
        let is_a_list = matches!(node.tag(), "ul" | "ol" | "dl")
            && !node.is_linked_over(30)
            && tree.children(inner).filter(|item| tree[*item].chars > 0 && tree[*item].role == Role::Content).count()
                > 1;
        if node.role == Role::Content
            && (is_a_list || node.tag() == "pre" || node.tag() == "table" && table::holds_data(tree, inner))
        {
            return true;
        }
        inner = if node.role == Role::Content { inner + 1 } else { tree.subtree(inner).end };
    }
    false
}

fn is_named_as_article(tree: &Tree, id: Id) -> bool {
    tree.ancestors(id).take(2).any(|id| {
        let names = ["class", "id", "itemprop"].map(|name| tree[id].attribute(name)).join(" ").to_lowercase();
        names.split(' ').any(|name| {
            ["article", "entry", "story", "news"].iter().any(|word| name.contains(word))
                && ["body", "content", "text"].iter().any(|word| name.contains(word))
        })
    })
}

/// Expands from the core to the element that holds the whole article, which may be split over several
/// containers or sections.
fn widen(tree: &Tree, prose: &Prose, core: Id, headline: Option<Id>) -> Id {
    let mut root = core;
    let mut below = core;
    for outer in tree.ancestors(core).skip(1) {
        let is_part =
            matches!(tree[root].tag(), "p" | "li" | "ul" | "ol" | "dd" | "dl" | "blockquote" | "pre" | "tr" | "tbody")
                && below == root;
        let is_lookalike = |other: &Id| {
            let (one, other) = (&tree[root], &tree[*other]);
            one.tag() == other.tag()
                && one.attribute("class") == other.attribute("class")
                && (!one.attribute("class").is_empty() || one.tag() == "section")
        };
        let others = || tree.children(outer).filter(|other| *other != below && tree[*other].role == Role::Content);
        let lookalikes: f32 =
            others().flat_map(|other| tree.subtree(other)).filter(is_lookalike).map(|twin| prose.total[twin]).sum();
        let added: f32 = others().map(|other| prose.total[other]).sum();
        let paragraphs: f32 = others().filter(|other| tree[*other].tag() == "p").map(|other| prose.total[other]).sum();
        let all: u32 = others().map(|other| tree[other].chars).sum();
        let is_clean = added > all as f32 * 0.7;
        let is_landmark = |id: Id| tree[id].tag() == "article" || tree[id].is_main();
        let is_in_article = tree.ancestors(outer).any(is_landmark)
            && !headline.is_some_and(|headline| tree.subtree(below).contains(&headline) && is_landmark(below));
        if is_part
            || is_in_article && others().any(|other| Some(other) > headline && has_structure(tree, other))
            || lookalikes > added * 0.5
            || paragraphs > prose.total[root] * 0.2
            || is_clean && added > prose.total[root] * 0.6
        {
            root = outer;
        }
        if tree[outer].tag() == "article" || tree[below].tag() == "article" {
            break;
        }
        below = outer;
    }
    root
}
