import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import protobuf from 'protobufjs';
import { listNames } from '../records/limits.ts';
import { messageReader } from './protobuf-json.ts';
import type { Schema } from './schema.ts';

const load = createRequire(import.meta.url);
const KEEP_CASE = { keepCase: true };
/** A registry does not serve these files, since its own clients have them. */
export const BUILT_IN_FILE: RegExp = /^(google\/protobuf|google\/type|confluent)\//;
const BUILT_IN_TYPE = /^\.?(google|confluent)\./;
/** Those of the built-in files that protobufjs lacks, and whose values a document can use. */
const BUILT_IN_TEXTS = new Map([
  ['google/type/date.proto', 'package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }'],
  ['confluent/type/decimal.proto', 'package confluent.type; message Decimal { bytes value = 1; int32 scale = 3; }'],
]);

/** A message's name, with the messages that are declared in it, in their order. */
interface Declaration {
  readonly name: string;
  readonly nestedType: readonly Declaration[];
}

interface ProtoFile {
  readonly package?: string;
  readonly messageType: readonly Declaration[];
  readonly dependency: readonly string[];
}

/** The last source is the schema itself. Those before it are the files that it imports. */
export function protobufSchema(sources: readonly string[], timeField: string): Schema {
  const root = new protobuf.Root();
  const files = sources.map((text) => (/^[\w+/]+=*$/.test(text) ? addDescriptor(root, text) : addText(root, text)));
  complete(root, files);
  const file = files[files.length - 1];
  const read = messageReader(timeField);
  const types = new Map<string, protobuf.Type>();
  return {
    format: 'Protobuf',
    read(payload) {
      const reader = protobuf.Reader.create(payload);
      const name = messageNameIn(reader, file);
      if (!types.has(name)) types.set(name, root.lookupType(name));
      return read(types.get(name) as protobuf.Type, reader);
    },
  };
}

/** For records with no header. Without a name, the message is the only one of the file that no other one holds. */
export function protobufFileSchema(path: string, text: string, name: string | undefined, timeField: string): Schema {
  const root = new protobuf.Root();
  const files = [addText(root, text)];
  const imported = new Set<string>();
  for (const { dependency } of files) {
    for (const each of dependency.filter((each) => !BUILT_IN_FILE.test(each) && !imported.has(each))) {
      imported.add(each);
      files.push(addText(root, importedText(dirname(path), each)));
    }
  }
  complete(root, files);
  const declared = files[0].messageType.map((message) => root.lookupType(`${prefixOf(files[0])}.${message.name}`));
  if (declared.length === 0 && !name) throw new Error('it defines no message');
  const isHeld = (type: protobuf.Type): boolean =>
    declared.some((other) => other !== type && other.fieldsArray.some(({ resolvedType }) => resolvedType === type));
  const candidates = name ? [root.lookup(name, protobuf.Type)] : declared.filter((type) => !isHeld(type));
  const [type] = candidates;
  if (candidates.length !== 1 || !(type instanceof protobuf.Type)) {
    throw new Error(
      `set --schema-message to the records' message, one of ${listNames(declared.map((each) => each.name))}`,
    );
  }
  const read = messageReader(timeField);
  return { format: 'Protobuf', read: (payload) => read(type, protobuf.Reader.create(payload)) };
}

/** An import's path starts at the root of the project, which is the schema's folder or one above it. */
function importedText(folder: string, path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(resolve(folder, path)));
  } catch {
    if (dirname(folder) === folder)
      throw new Error(`it imports ${path}, which is neither in its folder nor in one above`);
    return importedText(dirname(folder), path);
  }
}

/** After the schema's id, a list of indexes says which message of the file this is. An empty list means the first. */
function messageNameIn(reader: protobuf.Reader, file: ProtoFile): string {
  let name = prefixOf(file);
  let declared = file.messageType;
  const count = reader.sint32();
  for (let depth = 0; depth < Math.max(count, 1); depth++) {
    const message = declared[count === 0 ? 0 : reader.sint32()];
    if (!message || count < 0) throw new Error('its header names a message that the schema lacks');
    name += `.${message.name}`;
    declared = message.nestedType;
  }
  return name;
}

function prefixOf(file: ProtoFile): string {
  return file.package ? `.${file.package}` : '';
}

function addText(root: protobuf.Root, text: string): ProtoFile {
  const declarationsIn = (scope: protobuf.Namespace): Declaration[] =>
    scope.nestedArray.flatMap((each) =>
      each instanceof protobuf.Type ? { name: each.name, nestedType: declarationsIn(each) } : [],
    );
  // Parsed once on its own, because other files can add messages to its package.
  const alone = protobuf.parse(text, KEEP_CASE);
  protobuf.parse(text, root, KEEP_CASE);
  const messageType = declarationsIn(alone.package ? alone.root.define(alone.package) : alone.root);
  return { package: alone.package, messageType, dependency: alone.imports ?? [] };
}

/** Some clients register a compiled file in base64, and some registries hand it back so. */
function addDescriptor(root: protobuf.Root, base64: string): ProtoFile {
  const file = load('protobufjs/ext/descriptor.js').FileDescriptorProto.decode(Buffer.from(base64, 'base64'));
  const scope = file.package ? root.define(file.package) : root;
  const context = { ...KEEP_CASE, edition: file.syntax === 'editions' ? '2023' : file.syntax || 'proto2' };
  const { Type, Enum } = protobuf as unknown as Record<string, { fromDescriptor(...args: object[]): protobuf.Type }>;
  for (const message of file.messageType) scope.add(Type.fromDescriptor(message, context));
  for (const each of file.enumType) scope.add(Enum.fromDescriptor(each, context));
  return file;
}

/** Adds the built-in files that are imported, and resolves every name. */
function complete(root: protobuf.Root, files: readonly ProtoFile[]): void {
  for (const name of new Set(files.flatMap(({ dependency }) => dependency))) {
    const text = BUILT_IN_TEXTS.get(name);
    const json =
      name === 'google/protobuf/descriptor.proto'
        ? load('protobufjs/google/protobuf/descriptor.json')
        : protobuf.common.get(name);
    if (text) protobuf.parse(`syntax = "proto3"; ${text}`, root, KEEP_CASE);
    else if (json?.nested) root.addJSON(json.nested);
  }
  dropUnusable(root);
  root.resolveAll();
}

/** Services play no part. A field of any other built-in type, such as google.type.Color, is skipped as an unknown one is. */
function dropUnusable(scope: protobuf.Namespace): void {
  for (const each of [...scope.nestedArray]) {
    if (each instanceof protobuf.Service) scope.remove(each);
    else if (each instanceof protobuf.Namespace) dropUnusable(each);
  }
  for (const field of scope instanceof protobuf.Type ? [...scope.fieldsArray] : []) {
    if (!BUILT_IN_TYPE.test(field.type) || scope.lookup(field.type)) continue;
    field.partOf?.remove(field);
    scope.remove(field);
  }
}
