/** The panel's jobs. No feed tells of usage, so it asks again for as long as one runs. */

import type { Job } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { PASSIVE } from '../api/rest';
import { Section } from '../panel/section';
import { jobRow } from './row';

const NONE = 'Commands that run for more than a second appear here.';

export class JobList extends Section {
  protected override readonly rest = 1500;
  private jobs: Job[] = [];
  private filter = '';

  constructor(
    model: IPtyModel,
    private readonly open: (job: Job) => void,
  ) {
    super(model, 'jobs', 'jp-pty-job-list');
    model.terminalsChanged.connect(() => this.refresh(), this);
    model.eventsReceived.connect(() => this.refresh(), this);
    document.addEventListener('visibilitychange', () => this.update());
  }

  setFilter(text: string): void {
    this.filter = text.toLowerCase();
    this.draw();
  }

  protected override get isInSight(): boolean {
    return super.isInSight && !document.hidden;
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { jobs } = await this.model.call('list_jobs', { terminal: null, ...PASSIVE }, signal);
    const runs = (job: Job) => job.silent_for !== null;
    const shown = jobs.filter((job) => !runs(job) || job.duration >= 1).reverse();
    // A run that fails keeps its place among those that began with it and go on.
    const oldest = shown.map(runs).lastIndexOf(true);
    const isDone = (job: Job) =>
      job.state === 'finished' || job.state === 'ended' || shown.indexOf(job) > oldest;
    this.jobs = [...shown.filter((job) => !isDone(job)), ...shown.filter(isDone)];
    this.draw();
    if (jobs.some(runs)) {
      this.refresh();
    }
  }

  private draw(): void {
    const textsOf = ({ command, terminal, variables }: Job) => [
      command,
      terminal,
      ...Object.entries(variables).map((pair) => pair.join('=')),
    ];
    const rows = this.jobs
      .filter((job) => textsOf(job).some((text) => text.toLowerCase().includes(this.filter)))
      .map((job) => jobRow(job, () => this.open(job)));
    this.present(rows, rows.length ? '' : this.filter ? 'No job matches.' : NONE);
  }
}
