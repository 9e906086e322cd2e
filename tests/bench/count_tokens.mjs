// Reads a JSON list of texts, and prints the number of tokens in each, by OpenAI's o200k_base encoding.
import { stdin, stdout } from 'node:process';
import { json } from 'node:stream/consumers';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

stdout.write(JSON.stringify((await json(stdin)).map((text) => countTokens(text))));
