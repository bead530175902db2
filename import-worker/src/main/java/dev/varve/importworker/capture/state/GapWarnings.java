package dev.varve.importworker.capture.state;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.model.Model;
import dev.varve.model.value.Times;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** Tells users of changes that a source's log can't give, on the jobs of the imports whose history lacks them. */
public final class GapWarnings {
    private static final Logger LOG = Logger.getLogger(GapWarnings.class);

    private final String source;
    private final CurrentModel models;
    private final JobWarnings jobs;

    public GapWarnings(String source, CurrentModel models, JobWarnings jobs) {
        this.source = source;
        this.models = models;
        this.jobs = jobs;
    }

    /** The times are the server's, in microseconds. They are rounded outwards to seconds. */
    public void warn(Collection<String> tables, long from, long to, String cause) throws InterruptedException {
        Model model = models.latest();
        SourceImports wanted = SourceImports.by(model).get(source);
        if (wanted == null || tables.isEmpty()) {
            return;
        }
        String warning =
                ("Changes to %s in the source '%s' from %s to %s may have no versions of their own, because %s. A"
                                + " snapshot brings the rows as they are now.")
                        .formatted(
                                String.join(", ", tables),
                                source,
                                second(from),
                                second(to).plusSeconds(1),
                                cause);
        LOG.warn(warning);
        Set<Integer> imports = tables.stream()
                .flatMap(table -> wanted.readersOf(table).stream())
                .collect(Collectors.toSet());
        jobs.add(model, imports, warning);
    }

    private static Instant second(long micros) {
        return Times.instant(micros).truncatedTo(ChronoUnit.SECONDS);
    }

    public CaptureReaders readers() {
        return jobs.readers();
    }
}
