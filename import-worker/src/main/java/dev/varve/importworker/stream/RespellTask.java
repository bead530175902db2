package dev.varve.importworker.stream;

import dev.varve.core.Refusal;
import dev.varve.core.message.Task;
import dev.varve.importworker.event.Row;
import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.spelling.SourceSpelling;
import dev.varve.importworker.spelling.Unpadding;
import dev.varve.importworker.sql.stream.Respelling;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes an entity that the first release filled over to today's rules: {@code char(n)} without its padding, and joins
 * by the source's collations. It works from staging, so it also reaches what the topics no longer hold.
 */
@Singleton
class RespellTask implements TaskHandler<Task.Respell> {
    private final Pipelines pipelines;
    private final CorrectionAttempts attempts;

    RespellTask(Pipelines pipelines, CorrectionAttempts attempts) {
        this.pipelines = pipelines;
        this.attempts = attempts;
    }

    @Override
    public Class<Task.Respell> type() {
        return Task.Respell.class;
    }

    @Override
    public @Nullable String run(Task.Respell task, Job job) throws InterruptedException {
        return attempts.run(job, feed -> pipelines.spelling(feed, true).isCaptured(), (correction, feeds) -> {
            if (feeds.isEmpty()) {
                throw new Refusal(job.entity().slug() + " has no import from a captured database.");
            }
            Respelling respelling = new Respelling(correction, feeds.get(0).entity());
            for (Feed feed : feeds) {
                SourceSpelling spelling = pipelines.spelling(feed, true);
                job.progress("respelling " + feed.definition().name(), null, null);
                Unpadding unpadding = new Unpadding(spelling);
                check(spelling, unpadding, respelling, feeds);
                if (feed.joined()) {
                    respelling.rejoin(feed.id(), paddingBySide(spelling));
                    new Redo(correction, pipelines.forRespelling(feed), job).settle();
                } else {
                    respelling.restage(feed.id(), unpadding);
                }
                respelling.changeOver(feed.id(), feed.definition().streamJob(), unpadding);
            }
            correction.commit(job.id(), job.dryRun(), 0);
            return null;
        });
    }

    /** Refuses whatever would leave a key with one history under its padded text and another without. */
    private static void check(SourceSpelling spelling, Unpadding unpadding, Respelling respelling, List<Feed> all) {
        Feed feed = spelling.feed();
        if (feed.topics().stream()
                .anyMatch(topic -> spelling.captured().of(topic).isEmpty())) {
            throw new Refusal("The source of the %s has not been reached since the upgrade. Run `varve wait` first."
                    .formatted(feed.title()));
        }
        if (!feed.joined() && unpadding.computesKey() && respelling.hasKeyWithSpace(feed.id())) {
            throw new Refusal(("The %s computes its key from a char(n) column, so the padding in its stored keys can't"
                            + " be told from other spaces. Nothing was changed, and the entity goes on with its padding.")
                    .formatted(feed.title()));
        }
        if (unpadding.changesKeys()
                && respelling.hasPaddedKeyBeside(all.stream().map(Feed::id).toList())) {
            throw new Refusal(("%s also has padded keys from files, other topics or a deleted import, whose history"
                            + " would be split. Nothing was changed, and the entity goes on with its padding.")
                    .formatted(feed.entity().slug()));
        }
    }

    private static Map<String, UnaryOperator<Row>> paddingBySide(SourceSpelling spelling) {
        Feed feed = spelling.feed();
        Map<String, UnaryOperator<Row>> bySide = new HashMap<>();
        for (int side = 0; side < feed.sides().size(); side++) {
            bySide.put(
                    feed.sides().get(side), spelling.markPadding(feed.topics().get(side)));
        }
        return bySide;
    }
}
