import { existingPath, list, pem, type SettingGroup, text } from './setting.ts';

export const schemaSettings = {
  schemaRegistry: {
    value: 'URL,...',
    help: "a Confluent-style registry with the schemas of the input topic's Avro, Protobuf or JSON Schema records",
    schema: list.refine(
      (urls) => urls.length > 0 && urls.every((url) => /^https?:\/\/[^/?#]+[^?#@]*$/.test(url) && URL.canParse(url)),
      'must be a URL such as https://registry:8081; give a password with / ? # or a comma in --schema-registry-password',
    ),
    secret: true,
  },
  schemaRegistryUsername: { value: 'NAME', help: "the registry's user, or an API key", schema: text },
  schemaRegistryPassword: {
    value: 'PASSWORD',
    help: "that user's password, or the key's secret",
    schema: text,
    secret: true,
  },
  schemaRegistryToken: {
    value: 'TOKEN',
    help: 'a bearer token for the registry, in place of a user',
    schema: text.refine((token) => /^[!-~]+$/.test(token), 'must be one word in ASCII'),
    secret: true,
  },
  schemaRegistryCa: {
    value: 'FILE',
    help: "the private CA that signed the registry's certificate, in PEM",
    schema: pem,
  },
  schemaRegistryCert: { value: 'FILE', help: 'a client certificate for the registry, in PEM', schema: pem },
  schemaRegistryKey: { value: 'FILE', help: "that certificate's key, in PEM", schema: pem },
  schema: {
    value: 'FILE',
    help: "an .avsc or .proto file, for an input topic whose values have no registry's header",
    schema: existingPath,
  },
  schemaMessage: { value: 'NAME', help: 'which message of that .proto file the values are', schema: text },
} as const satisfies SettingGroup;
