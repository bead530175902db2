package dev.varve.importworker.stream;

import dev.varve.importworker.intake.Arrivals;
import dev.varve.importworker.intake.CompleteSnapshots;
import dev.varve.importworker.intake.DirectIntake;
import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.intake.Intake;
import dev.varve.importworker.mapping.Mapper;
import dev.varve.importworker.model.Secrets;
import dev.varve.importworker.spelling.SourceSpelling;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.sql.stream.CapturedColumns;
import dev.varve.importworker.sql.stream.FormerSpellings;
import dev.varve.importworker.timejoin.JoinIntake;
import dev.varve.platform.kafka.Expressions;
import jakarta.inject.Singleton;

/** Puts together what an import's records pass through. */
@Singleton
class Pipelines {
    private final Expressions expressions;
    private final Secrets secrets;
    private final CapturedColumns captured;
    private final FormerSpellings former;
    private final SpoolFolder spool;

    /** It serves one thread. */
    record Pipeline(Feed feed, Arrivals arrivals, Intake intake, ColumnTracking columns) {
        CompleteSnapshots snapshots() {
            return new CompleteSnapshots(feed, intake);
        }
    }

    Pipelines(
            Expressions expressions,
            Secrets secrets,
            CapturedColumns captured,
            FormerSpellings former,
            SpoolFolder spool) {
        this.spool = spool;
        this.expressions = expressions;
        this.secrets = secrets;
        this.captured = captured;
        this.former = former;
    }

    Pipeline of(Feed feed) {
        return of(spelling(feed, false), false);
    }

    /** For events that were staged before. */
    Pipeline forReprocessing(Feed feed) {
        return of(spelling(feed, false), true);
    }

    Pipeline forRespelling(Feed feed) {
        return of(spelling(feed, true), true);
    }

    /** With {@code respelled}, by the rules that the import will have after {@code reprocess --respell} */
    SourceSpelling spelling(Feed feed, boolean respelled) {
        return new SourceSpelling(feed, mapper(feed), captured, former, respelled);
    }

    private Pipeline of(SourceSpelling spelling, boolean reprocessing) {
        Feed feed = spelling.feed();
        Arrivals arrivals = new Arrivals(feed, secrets, spelling);
        return new Pipeline(
                feed,
                arrivals,
                feed.joined()
                        ? new JoinIntake(feed, mapper(feed), spelling, spool)
                        : new DirectIntake(feed, mapper(feed), arrivals, reprocessing),
                new ColumnTracking(feed, () -> new Arrivals(feed, secrets, spelling)));
    }

    /** Whether a batch is made from what earlier ones left, so that only one can be under way. */
    boolean solitary(Feed feed) {
        return feed.joined() || !mapper(feed).carriedInputs().isEmpty();
    }

    private Mapper mapper(Feed feed) {
        return new Mapper(feed.entity(), feed.definition(), expressions);
    }
}
