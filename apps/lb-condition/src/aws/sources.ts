// What the pollers learn, in the form that a reconciler reads.
import type { Source } from '@deckhands/kit';
import type { Settings } from '../settings.ts';
import { aftermathOn, type Departed } from './aftermath.ts';
import type { Answer, Question } from './model.ts';
import { Pollers } from './poller.ts';
import { digestOf } from './session.ts';

/** One AWSCluster's question. Any change to this starts again with a fresh look. */
interface Inquiry {
  readonly uid: string;
  readonly question: Question;
  /** A verdict that ends a deletion must rest on a look taken after CAPA's last step. */
  readonly hasCapaFinished: boolean;
}

/** AWS, as two sources on one set of pollers. */
export interface Aws {
  readonly answers: Source<Inquiry, Answer>;
  readonly aftermath: Source<Departed, undefined>;
}

/** Makes the sources. They do nothing until they are read. */
export function awsSources(settings: Settings): Aws {
  const pollers = new Pollers(settings);
  return {
    answers: {
      name: 'AWS',
      key: digestOf,
      open({ question }, feed) {
        pollers.follow({
          question,
          signal: feed.signal,
          hear: (answer) => feed.publish(answer),
          isInTransition: (sight) =>
            question.teardown
              ? sight.leftovers.length > 0
              : sight.found.some((found) => found?.targets !== 'healthy'),
        });
      },
    },
    aftermath: aftermathOn(pollers),
  };
}
