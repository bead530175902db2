package dev.varve.importworker.resync;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import dev.varve.importworker.capture.state.CaptureStore;
import dev.varve.importworker.capture.state.SnapshotRequestStore;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.platform.job.JobWatcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Has the captures read an entity's tables again, and waits until its streams have staged those rows. It gives up, with
 * the cause, at whatever needs a user: the entity's other jobs, such as a resume, wait behind this one.
 */
final class TableRereading {
    private static final Duration POLL = Duration.ofMillis(50);

    private final RunningJob job;
    private final CurrentModel models;
    private final CaptureStore captures;
    private final ResyncStore store;
    private final List<StreamImport> imports;
    /** By the name of their source. */
    private final SetMultimap<String, String> tables = TreeMultimap.create();

    /** One look at what is awaited. Returns what it still waits for, in users' words, or null. */
    private interface Look {
        @Nullable
        String pending();
    }

    TableRereading(RunningJob job, CurrentModel models, CaptureStore captures, ResyncStore store)
            throws InterruptedException {
        this.job = job;
        this.models = models;
        this.captures = captures;
        this.store = store;
        this.imports = capturedImports(models.latest());
        if (imports.isEmpty()) {
            throw new Refusal("The captured imports of " + job.entity().slug() + " were removed meanwhile.");
        }
        imports.forEach(anImport ->
                tables.putAll(anImport.source().name(), anImport.definition().sideNames()));
    }

    /** The entity as the model has it that the imports are from. */
    Entity entity() {
        return imports.get(0).entity();
    }

    /** Returns when all that the snapshots imply is staged. It may not be loaded yet. */
    List<ImportSnapshot> takeSnapshots() throws InterruptedException {
        // A snapshot that is due anyway, such as a table's first, must not count as the resync's.
        for (String source : tables.keySet()) {
            var unused = catchUp(source, "catching up with the source '" + source + "'");
        }
        tables.asMap().forEach((source, names) -> store.requestSnapshots(job.id(), source, names));
        for (String source : tables.keySet()) {
            awaitSnapshots(source);
        }
        List<SnapshotRequestStore.Met> met = store.metRequests(job.id());
        List<ImportSnapshot> snapshots = new ArrayList<>();
        for (StreamImport anImport : imports) {
            Map<String, SnapshotRequestStore.Met> byTopic = byTopic(anImport, met);
            awaitStream(anImport, byTopic);
            ImportSnapshot snapshot = store.snapshot(anImport, byTopic);
            if (anImport.joined()) {
                store.deleteUnreadRows(anImport, snapshot);
                awaitStream(anImport, byTopic);
            }
            snapshots.add(snapshot);
        }
        return snapshots;
    }

    void refuseIfHalted() {
        for (StreamImport anImport : imports) {
            store.stream(anImport).filter(ResyncStore.StreamState::halted).ifPresent(stream -> {
                throw new Refusal("The %s is %s, so it can't take the source's rows. %s Resync once it runs again."
                        .formatted(anImport.title(), stream.state(), stream.detail()));
            });
        }
    }

    /** A problem of the capture counts only if it has kept one of these tables from being read. */
    private void awaitSnapshots(String source) throws InterruptedException {
        String names = String.join(", ", tables.get(source));
        while (!isRead(source)) {
            String problem = catchUp(source, "reading " + names + " in the source '" + source + "'");
            if (problem != null && !isRead(source)) {
                throw new Refusal("The source '%s' can't be read. %s Then resync again.".formatted(source, problem));
            }
        }
    }

    private boolean isRead(String source) {
        return store.metRequests(job.id()).stream()
                .filter(met -> met.source().equals(source))
                .map(SnapshotRequestStore.Met::tableName)
                .collect(Collectors.toSet())
                .containsAll(tables.get(source));
    }

    /** Has the capture run a round, and returns its problem if it had one. */
    private @Nullable String catchUp(String source, String step) throws InterruptedException {
        long request = captures.requestCatchUp(source);
        await(() -> captures.answer(source, request).isPresent()
                ? null
                : step
                        + store.captureObstacle(source)
                                .map(why -> " (" + why + ")")
                                .orElse(""));
        return captures.answer(source, request)
                .map(CaptureStore.Answer::problem)
                .orElse(null);
    }

    private void awaitStream(StreamImport anImport, Map<String, SnapshotRequestStore.Met> byTopic)
            throws InterruptedException {
        await(() -> byTopic.entrySet().stream()
                        .allMatch(topic -> store.hasStaged(
                                anImport, topic.getKey(), topic.getValue().endOffset()))
                ? null
                : "staging the rows of the " + anImport.title()
                        + store.stream(anImport)
                                .filter(ResyncStore.StreamState::waiting)
                                .map(stream -> " (its stream waits; job "
                                        + anImport.definition().streamJob() + " says for what)")
                                .orElse(""));
    }

    private void await(Look look) throws InterruptedException {
        JobWatcher.withoutPermit(() -> {
            while (true) {
                if (!capturedImports(models.atLeast(0)).equals(imports)) {
                    throw new Refusal("An apply has changed " + job.entity().slug() + " meanwhile. Resync again.");
                }
                refuseIfHalted();
                String pending = look.pending();
                if (pending == null) {
                    return;
                }
                job.progress(pending, null, null);
                Thread.sleep(POLL.toMillis());
            }
        });
    }

    private List<StreamImport> capturedImports(Model model) {
        return model.entity(job.entity().id()).stream()
                .flatMap(entity -> StreamImport.of(model, entity).stream())
                .filter(StreamImport::captured)
                .toList();
    }

    private static Map<String, SnapshotRequestStore.Met> byTopic(
            StreamImport anImport, List<SnapshotRequestStore.Met> met) {
        Map<String, SnapshotRequestStore.Met> byTopic = new HashMap<>();
        for (SnapshotRequestStore.Met table : met) {
            int side = anImport.definition().sideNames().indexOf(table.tableName());
            if (side >= 0 && table.source().equals(anImport.source().name())) {
                byTopic.put(anImport.topics().get(side), table);
            }
        }
        return byTopic;
    }
}
