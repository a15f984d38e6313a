import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These wait for minutes. Started late, they would run on alone after all others have ended. */
const SLOW = /chaos\.test|operations\.test|install\.test|health\.test/;

export default class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const slow = sorted.filter(({ moduleId }) => SLOW.test(moduleId));
    return [...new Set([...slow, ...sorted])];
  }
}
