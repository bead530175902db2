package dev.varve.cli.client;

import dev.varve.cli.output.JobText;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.Requests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file to load into an entity, with the files that its import joins. {@code varve load} and {@code build} run lists
 * of these.
 */
public record FileToLoad(String entity, @Nullable String importName, DataFile file, Map<String, DataFile> joined) {

    public static FileToLoad of(String entity, @Nullable String importName, Path file, Map<String, Path> with) {
        Map<String, DataFile> joined = new HashMap<>();
        with.forEach((alias, path) -> joined.put(alias, DataFile.of(path)));
        return new FileToLoad(entity, importName, DataFile.of(file), joined);
    }

    /**
     * Runs the loads in order, and stops at the first that fails, since a later one may build on it. Returns whether
     * all succeeded.
     *
     * @param asList whether {@code --json} prints a list of jobs, or the one job
     * @param options gives a load's options from the jobs before it
     */
    public static boolean runAll(CommandContext context, List<FileToLoad> loads, boolean asList, Options options) {
        for (FileToLoad load : loads) {
            context.api()
                    .post(
                            ApiClient.path("entities", load.entity, "preflight"),
                            new Requests.Preflight(
                                    load.file.name(), List.copyOf(load.joined.keySet()), options.of(load, List.of())));
        }
        List<Job> jobs = new ArrayList<>();
        try {
            for (FileToLoad load : loads) {
                Job job = context.follow(load.start(context.api(), options.of(load, jobs)));
                jobs.add(job);
                if (!JobText.succeeded(job)) {
                    return false;
                }
            }
            return true;
        } finally {
            if (!jobs.isEmpty()) {
                context.showIfJson(asList ? jobs : jobs.get(0));
            }
            if (!jobs.isEmpty() && jobs.size() < loads.size()) {
                context.terminal()
                        .note("Stopped before " + loads.get(jobs.size()).file.path() + ", with "
                                + JobText.count(loads.size() - jobs.size(), "file") + " left to load.");
            }
        }
    }

    @FunctionalInterface
    public interface Options {
        Requests.LoadOptions of(FileToLoad load, List<Job> before);
    }

    private Job start(ApiClient api, Requests.LoadOptions options) {
        Map<String, Long> uploads = new HashMap<>();
        joined.forEach((alias, side) -> uploads.put(alias, api.upload(side)));
        return api.post(
                ApiClient.path("entities", entity, "load"),
                new Requests.Load(api.upload(file), uploads, options),
                Job.class);
    }
}
