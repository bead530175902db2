package dev.varve.cli.client;

import dev.varve.cli.output.Terminal;
import dev.varve.protocol.api.Horizon;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.api.WaitStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Repeats a wait's request until nothing is pending or the time is up, and says meanwhile what it is waiting for. */
public final class RepeatedWait {
    /** Without a terminal, a wait says what it is waiting for this often. */
    private static final Duration NEWS = Duration.ofSeconds(15);

    private static final Duration PROGRESS = Duration.ofMillis(500);

    private final CommandContext context;
    private final List<String> entities;
    private final boolean mirrorsOnly;
    private final Instant deadline;

    private RepeatedWait(CommandContext context, List<String> entities, boolean mirrorsOnly, Instant deadline) {
        this.context = context;
        this.entities = entities;
        this.mirrorsOnly = mirrorsOnly;
        this.deadline = deadline;
    }

    /** Waits for the jobs, streams and mirrors of the entities, or of all if none is named. */
    public static WaitStatus forEverything(CommandContext context, List<String> entities, Instant deadline) {
        return new RepeatedWait(context, entities, false, deadline).await();
    }

    /** Waits until what the tables hold now has reached their readers and the mirrors, however long that takes. */
    public static WaitStatus forReadersAndMirrors(CommandContext context) {
        RepeatedWait wait = new RepeatedWait(context, List.of(), true, Instant.ofEpochMilli(Long.MAX_VALUE));
        return context.api().persistently(wait::await);
    }

    /** The first request returns at once, to fix the horizon and to show that a Varve is there to wait for. */
    private WaitStatus await() {
        WaitStatus status = ask(null, Duration.ZERO);
        Duration slice = context.terminal().interactive() ? PROGRESS : NEWS;
        while (goesOn(status)) {
            Horizon horizon = status.horizon();
            status = context.api().persistently(() -> ask(horizon, slice), deadline);
            if (goesOn(status)) {
                tell(status.pending());
            }
        }
        return status;
    }

    private boolean goesOn(WaitStatus status) {
        return !status.pending().isEmpty() && Instant.now().isBefore(deadline);
    }

    private WaitStatus ask(@Nullable Horizon horizon, Duration slice) {
        long left = Math.max(0, deadline.toEpochMilli() - System.currentTimeMillis() + 1);
        var request = new Requests.Wait(entities, horizon, Math.min(slice.toMillis(), left), left, mirrorsOnly);
        return context.api().post("/wait", request, WaitStatus.class);
    }

    private void tell(List<String> pending) {
        Terminal terminal = context.terminal();
        String news = pending.get(0) + (pending.size() > 1 ? ", and " + (pending.size() - 1) + " more" : "");
        if (terminal.interactive()) {
            terminal.progress(news, null);
        } else {
            terminal.waiting("waiting: " + news);
        }
    }
}
