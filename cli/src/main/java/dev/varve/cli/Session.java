package dev.varve.cli;

import com.google.common.base.Suppliers;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/** What a verb works with. */
final class Session {
    private static final Duration LONG_IN_QUEUE = Duration.ofSeconds(10);

    private final Map<String, String> environment;
    private final Terminal terminal;
    private final boolean json;
    private final Supplier<Api> api;

    Session(Map<String, String> environment, Terminal terminal, boolean json) {
        this.environment = environment;
        this.terminal = terminal;
        this.json = json;
        this.api = Suppliers.memoize(() -> new Api(environment, terminal));
    }

    Map<String, String> environment() {
        return environment;
    }

    Terminal terminal() {
        return terminal;
    }

    Api api() {
        return api.get();
    }

    /** Prints the result as JSON or, by running {@code text}, for people. */
    void show(Object result, Runnable text) {
        if (json) {
            terminal.json(result);
        } else {
            text.run();
        }
    }

    /** As {@link #show}, for the answer to a request that may be too long to hold. */
    void showAsItArrives(String path, Api.JsonReader text) {
        api().stream(path, json ? terminal::copyJson : text);
    }

    /** Prints part of the result for people, which the JSON document will hold too. */
    void tell(Runnable text) {
        if (!json) {
            text.run();
        }
    }

    /** Follows a job to its end, and prints it as the command's result. */
    boolean finish(Job started) {
        Job job = follow(started);
        show(job, () -> {});
        return JobText.succeeded(job);
    }

    /** Follows a job to its end, and tells people of it. */
    Job follow(Job started) {
        Job job = await(started);
        JobText.report(job, terminal, !json);
        return job;
    }

    /** Shows the job's steps until it has ended. */
    private Job await(Job started) {
        Job job = started;
        String path = Api.path("jobs", job.id()) + Api.query(Map.of("wait_ms", terminal.interactive() ? 200 : 2000));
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
