import { z } from 'zod';
import { fieldSettings } from '../../config/input-settings.ts';
import { FORMATS } from '../../input/files/format.ts';

const path = z.string().max(1000);
const column = (part: string) => path.optional().describe(`The field or column with the ${part}. Empty for none.`);

/** How to read one body. What is not given is as the gateway's settings say. */
export const uploadQuery = z.strictObject({
  name: z
    .string()
    .min(1)
    .max(1024)
    .optional()
    .describe("A file's name. It tells the format, and names documents with no id."),
  format: z.enum(FORMATS).optional().describe('Without it, the name, the media type and the contents decide.'),
  encoding: z.string().max(40).optional().describe('For a body that is not UTF-8, such as cp949.'),
  sheet: path.min(1).optional().describe("A workbook's sheet, by name or number."),
  recordsField: path.min(1).optional().describe('Where a JSON object holds its list of documents.'),
  idField: column('id'),
  textField: z
    .union([path, z.array(path).max(100)])
    .optional()
    .describe('The fields with the text, with commas between or one in each parameter. Empty for titles alone.'),
  titleField: column('title'),
  groupField: column('group'),
  authorField: column('author'),
  timestampField: column('time'),
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  timeZone: z
    .string()
    .refine((name) => fieldSettings.timeZone.schema.safeParse(name).success, 'must be an IANA name, such as Asia/Seoul')
    .optional(),
});

const row = z.int().describe('The row that a spreadsheet shows, or the number of the item. 0 is the whole body.');

export const accountSchema = z.object({
  accepted: z.int().describe('Documents and deletes together.'),
  documents: z.int(),
  deletes: z.int(),
  repeatedIds: z.int().describe('Documents whose id came earlier in the body. Each replaces the one before.'),
  rejected: z.int().describe('When storing, above 0 only with `partial`.'),
  errors: z.array(z.string()).describe('The first few rejections, each with its place in the body.'),
  rejections: z.array(z.object({ row, line: z.int(), code: z.string(), reason: z.string() })).describe('All of them.'),
  notices: z
    .array(z.object({ code: z.string(), message: z.string() }))
    .describe('What was read in a way that may not be expected.'),
});

const used = z.string().nullable();
const label = z.string().optional();

export const previewSchema = accountSchema.extend({
  format: z.enum(FORMATS).nullable().describe('Null for a body in no known format or encoding.'),
  sheets: z.array(z.string()).readonly(),
  sheet: used,
  columns: z.array(z.string()).describe("A table's header, or the paths of the first records."),
  rows: z.array(z.object({ row, cells: z.array(z.string()) })).describe('The first few, with the start of each cell.'),
  fields: z
    .object({ id: used, title: used, group: used, author: used, timestamp: used, text: z.array(z.string()) })
    .describe('The columns that would be read.'),
  suggestedText: used.describe('The column that looks most like the text.'),
  wrongEncoding: z.boolean().describe('Whether there is a sign that the encoding is not the right one.'),
  sample: z
    .array(z.object({ row, id: z.string(), title: label, text: z.string(), group: label, timestamp: label }))
    .describe('The first few documents, with the start of each text.'),
});

export type UploadQuery = z.infer<typeof uploadQuery>;
export type Account = z.infer<typeof accountSchema>;
export type Preview = z.infer<typeof previewSchema>;
