package dev.varve.cli.client;

import com.google.common.base.Suppliers;
import dev.varve.cli.output.JobText;
import dev.varve.cli.output.PlanText;
import dev.varve.cli.output.Terminal;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.PlanReport;
import dev.varve.protocol.message.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/** What a command works with: the API, the terminal, the environment, and ways to follow a job and print a result. */
public final class CommandContext {
    private static final Duration LONG_IN_QUEUE = Duration.ofSeconds(10);

    private final Map<String, String> environment;
    private final Terminal terminal;
    private final boolean json;
    private final Supplier<ApiClient> api;

    public CommandContext(Map<String, String> environment, Terminal terminal, boolean json) {
        this.environment = environment;
        this.terminal = terminal;
        this.json = json;
        this.api = Suppliers.memoize(() -> new ApiClient(environment, terminal));
    }

    public Map<String, String> environment() {
        return environment;
    }

    public Terminal terminal() {
        return terminal;
    }

    public ApiClient api() {
        return api.get();
    }

    /** Prints the command's result: as JSON with {@code --json}, and otherwise by running {@code text}. */
    public void show(Object result, Runnable text) {
        if (json) {
            terminal.json(result);
        } else {
            text.run();
        }
    }

    /** As {@link #show}, for a GET whose answer may be too long to hold in memory. */
    public void showAsItArrives(String path, ApiClient.JsonReader text) {
        api().stream(path, json ? terminal::copyJson : text);
    }

    /** Prints the result with {@code --json}. Without it, {@link #follow} has already printed each job. */
    public void showIfJson(Object result) {
        show(result, () -> {});
    }

    /** Prints a plan that is being applied, and follows its job to the end. Returns whether that succeeded. */
    public boolean finish(PlanReport plan) {
        if (!json) {
            PlanText.print(plan, terminal);
        }
        plan.warnings().forEach(terminal::warn);
        Job started = plan.job();
        Job job = started == null ? null : follow(started);
        showIfJson(new PlanReport(plan.version(), plan.changes(), plan.warnings(), plan.sql(), job));
        return job == null || JobText.succeeded(job);
    }

    /** Posts a request that starts a job, and follows the job to its end. Returns whether it succeeded. */
    public boolean runJob(String path, Object request) {
        Job job = follow(api().post(path, request, Job.class));
        showIfJson(job);
        return JobText.succeeded(job);
    }

    /**
     * Shows a job's progress until it has ended, then prints its outcome. With {@code --json}, only its warnings and
     * error are printed.
     */
    public Job follow(Job started) {
        Job job = await(started);
        JobText.report(job, terminal, !json);
        return job;
    }

    /** Shows the job's steps until it has ended. */
    private Job await(Job started) {
        Job job = started;
        String path = ApiClient.path("jobs", job.id())
                + ApiClient.query(Map.of("wait_ms", terminal.interactive() ? 200 : 2000));
        Instant late = Instant.now().plus(LONG_IN_QUEUE);
        while (!job.state().ended()) {
            job = api().persistently(() -> api().get(path, Job.class));
            if (job.state() == JobState.QUEUED
                    && (job.detail() != null || Instant.now().isAfter(late))) {
                terminal.waiting("job " + job.id() + " is still queued"
                        + (job.detail() == null ? "" : ", " + job.detail()) + ". It goes on if you stop this command.");
            }
            JobText.progress(job, terminal);
        }
        return job;
    }
}
