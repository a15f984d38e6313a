import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../child.ts';
import { HOST } from '../ports.ts';
import { tempFolder } from '../scratch.ts';

/** Paths of PEM files. */
export interface Identity {
  readonly cert: string;
  readonly key: string;
  /** The key and the certificate in one file. */
  readonly bundle: string;
}

export interface Certificates {
  readonly ca: string;
  /** Valid for 127.0.0.1 and localhost. */
  readonly server: Identity;
  /** Valid for localhost alone, as a managed service's is for names and no address. */
  readonly namedServer: Identity;
  /** Its subject is `CN=client`. */
  readonly client: Identity;
}

/** A new private authority, with a server's and a client's certificate. */
export async function makeCertificates(): Promise<Certificates> {
  const folder = tempFolder();
  async function issue(name: string, extra: string[]): Promise<Identity> {
    const [cert, key, bundle] = ['crt', 'key', 'pem'].map((ending) => join(folder, `${name}.${ending}`));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2'.split(' ');
    await run('openssl', [...request, '-subj', `/CN=${name}`, '-keyout', key, '-out', cert, ...extra]);
    writeFileSync(bundle, Buffer.concat([readFileSync(key), readFileSync(cert)]));
    return { cert, key, bundle };
  }
  const authority = await issue('authority', []);
  const signed = ['-CA', authority.cert, '-CAkey', authority.key, '-addext', 'basicConstraints=critical,CA:FALSE'];
  return {
    ca: authority.cert,
    server: await issue('server', [...signed, '-addext', `subjectAltName=IP:${HOST},DNS:localhost`]),
    namedServer: await issue('named', [...signed, '-addext', 'subjectAltName=DNS:localhost']),
    client: await issue('client', signed),
  };
}
