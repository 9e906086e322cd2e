//! An IndexedDB database. Its JSON is that of Playwright's storage state, and `databases.js` reads and writes it.

use serde::{Deserialize, Serialize, Serializer, ser::Error};
use serde_json::{Value, value::RawValue};

use super::{Items, merge::merge};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Database {
    pub name: String,
    pub version: u64,
    pub stores: Vec<Store>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoreInFile")]
pub struct Store {
    #[serde(flatten)]
    schema: Schema,
    /// Each record's JSON, under the JSON of its key. Text takes a fraction of the memory of parsed values.
    #[serde(serialize_with = "as_list")]
    pub records: Items,
}

#[derive(Deserialize)]
struct StoreInFile {
    #[serde(flatten)]
    schema: Schema,
    records: Vec<Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Schema {
    name: String,
    auto_increment: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_path_array: Option<Vec<String>>,
    indexes: Vec<Value>,
}

impl Database {
    /// About the size of its JSON.
    pub fn bytes(&self) -> usize {
        self.stores.iter().map(Store::bytes).sum()
    }

    /// Empties the largest stores until it fits, and returns their names.
    pub fn shrink_to(&mut self, max_bytes: usize) -> Vec<String> {
        let mut emptied = Vec::new();
        while self.bytes() > max_bytes
            && let Some(largest) = self.stores.iter_mut().max_by_key(|store| store.bytes())
        {
            largest.records.clear();
            emptied.push(largest.name().into());
        }
        emptied
    }

    /// For a database that a session has deleted: removes the records that it knew. Returns whether any that other
    /// sessions wrote are left.
    pub(super) fn remove_records_of(&mut self, deleted: &Self) -> bool {
        for store in &mut self.stores {
            deleted
                .store(store.name())
                .inspect(|known| merge(&mut store.records, &known.records, &Items::new(), String::eq));
        }
        self.bytes() > 0
    }

    pub fn store(&self, name: &str) -> Option<&Store> {
        self.stores.iter().find(|store| store.name() == name)
    }

    /// Applies the difference between `before` and `after` record by record. If their stores are not ours, `after`
    /// replaces this database instead, unless another session has upgraded it further.
    pub(super) fn apply(&mut self, before: Option<&Self>, after: &Self) {
        let has_schema_of = |store: &Store| self.store(store.name()).is_some_and(|own| own.schema == store.schema);
        if self.version == after.version && after.stores.iter().all(has_schema_of) {
            let empty = Items::new();
            for store in &mut self.stores {
                let [before, after] = [before, Some(after)]
                    .map(|database| database.and_then(|it| it.store(store.name())).map_or(&empty, |it| &it.records));
                merge(&mut store.records, before, after, String::eq);
            }
        } else if before == Some(self) || after.version >= self.version {
            *self = after.clone();
        }
    }
}

impl Store {
    pub fn name(&self) -> &str {
        &self.schema.name
    }

    fn bytes(&self) -> usize {
        self.records.values().map(String::len).sum()
    }
}

impl From<StoreInFile> for Store {
    fn from(StoreInFile { schema, records }: StoreInFile) -> Self {
        Self { records: records.iter().map(|record| (schema.key_of(record), record.to_string())).collect(), schema }
    }
}

impl Schema {
    /// A record whose key cannot be found, such as the `name` of a file, is known by all of its text.
    fn key_of(&self, record: &Value) -> String {
        let paths = self.key_path.iter().chain(self.key_path_array.iter().flatten());
        let parts: Option<Vec<&Value>> = match record.get("key").or(record.get("keyEncoded")) {
            Some(key) => Some(vec![key]),
            None => paths.map(|path| value_at(record, path)).collect(),
        };
        serde_json::json!(parts.filter(|parts| !parts.is_empty()).unwrap_or(vec![record])).to_string()
    }
}

fn value_at<'a>(record: &'a Value, path: &str) -> Option<&'a Value> {
    let mut steps = path.split('.');
    match record.get("valueEncoded") {
        Some(encoded) => steps.try_fold(encoded, |object, name| {
            object["o"].as_array()?.iter().find(|property| property["k"] == name)?.get("v")
        }),
        None => steps.try_fold(record.get("value")?, |object, name| object.get(name)),
    }
}

fn as_list<S: Serializer>(records: &Items, serializer: S) -> Result<S::Ok, S::Error> {
    let raw: Result<Vec<&RawValue>, _> = records.values().map(|record| serde_json::from_str(record)).collect();
    raw.map_err(S::Error::custom)?.serialize(serializer)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn database(version: u64, records: Value) -> Database {
        let store = json!({"name": "s", "autoIncrement": false, "keyPath": "a.id", "indexes": [], "records": records});
        serde_json::from_value(json!({"name": "d", "version": version, "stores": [store]})).unwrap()
    }

    #[test]
    fn records_are_merged_by_their_keys_however_they_are_encoded() {
        let plain = |id: u8, text: &str| json!({"value": {"a": {"id": id}, "text": text}});
        let encoded = json!({"valueEncoded": {"o": [{"k": "a", "v": {"o": [{"k": "id", "v": 1}]}}]}});
        let mut shared = database(1, json!([plain(1, "old"), plain(2, "old"), plain(3, "theirs")]));
        shared.apply(Some(&database(1, json!([plain(1, "old"), plain(2, "old")]))), &database(1, json!([encoded])));
        assert_eq!(shared, database(1, json!([encoded, plain(3, "theirs")])));
    }

    #[test]
    fn an_upgrade_replaces_the_database_and_is_not_undone() {
        let mut shared = database(1, json!([{"value": {"a": {"id": 1}}}]));
        shared.apply(None, &database(2, json!([])));
        shared.apply(None, &database(1, json!([{"value": {"a": {"id": 2}}}])));
        assert_eq!(shared, database(2, json!([])));
    }
}
