package dev.varve.importworker.file.mapped;

import com.google.common.base.Throwables;
import com.google.common.collect.AbstractIterator;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.varve.importworker.spool.DigestList;
import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.Entity;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.job.JobWatcher;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/**
 * One job's temporary tables and files. Its connection is in autocommit, so no transaction is open while the job waits for
 * another service, and nothing is left behind if the worker dies.
 */
public final class ScratchStore implements AutoCloseable {
    private static final int FETCH_BYTES = 16_000_000;
    private static final int FETCH_ROWS = 10_000;

    private final Staging staging;
    private final Handle handle;
    private final SpoolFolder folder;
    private final List<Runnable> closings = new ArrayList<>();
    private final ExecutorService helpers = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("file-rows")
            .setDaemon(true)
            .build());
    private CompletableFuture<Void> behind = CompletableFuture.completedFuture(null);
    private CompletableFuture<?> aside = behind;

    /** Hands out scratch space. */
    @Singleton
    public static class Space {
        private final StagingDatabase database;
        private final Staging staging;
        private final SpoolFolder folder;

        Space(StagingDatabase database, Staging staging, SpoolFolder folder) {
            this.folder = folder;
            this.database = database;
            this.staging = staging;
        }

        public ScratchStore open() {
            return new ScratchStore(staging, database.jdbi().open(), folder);
        }
    }

    private ScratchStore(Staging staging, Handle handle, SpoolFolder folder) {
        this.folder = folder;
        this.staging = staging;
        this.handle = handle;
    }

    /** Adds a batch to the entity's staging, in a transaction that sees the temporary tables. */
    public void stage(Entity entity, Consumer<BatchWriter> work) {
        // PostgreSQL would not see a deadlock in which this transaction waits for the other.
        aside.join();
        var unused = staging.append(handle(), entity, batch -> {
            work.accept(batch);
            return batch;
        });
    }

    /** The connection, once it is free. */
    public Handle handle() {
        catchUp();
        return handle;
    }

    /** Waits for the work that runs {@link #behind}. */
    void catchUp() {
        try {
            behind.join();
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw e;
        }
    }

    /** It is closed with this at the latest. */
    public Spool spool() {
        Spool spool = new Spool(folder);
        closings.add(spool::close);
        return spool;
    }

    /** It is closed with this at the latest. */
    public DigestList digestList() {
        DigestList list = new DigestList(folder);
        closings.add(list::close);
        return list;
    }

    /**
     * Runs work that the job can do without, in a transaction and on a thread of its own. It ends before {@link #stage}
     * starts, and gives nothing if it fails. A job may have one.
     */
    public <T> Supplier<Optional<T>> aside(Function<Handle, Optional<T>> work) {
        CompletableFuture<Optional<T>> result = CompletableFuture.supplyAsync(
                        JobWatcher.including(() -> handle.getJdbi().inTransaction(work::apply)), helpers)
                .exceptionally(failure -> Optional.empty());
        aside = result;
        return result::join;
    }

    /** Runs on another thread, after what was handed over before, so that the caller reads its next batch meanwhile. */
    void behind(Runnable work) {
        catchUp();
        behind = CompletableFuture.runAsync(work, helpers);
    }

    public void copy(String target, Consumer<CopyWriter> rows) {
        behind(() -> CopyWriter.copy(handle, target, rows));
    }

    /** A query's rows, a page in memory at a time. Other statements may run meanwhile, but no second cursor. */
    public <T> Iterator<T> cursor(String query, long widestRow, RowMapper<T> mapper) {
        handle().execute("CLOSE ALL");
        handle().execute("DECLARE paged NO SCROLL CURSOR WITH HOLD FOR " + query);
        String fetch = "FETCH " + Math.min(FETCH_ROWS, 1 + FETCH_BYTES / (1 + widestRow)) + " FROM paged";
        return new AbstractIterator<>() {
            private Iterator<T> page = Collections.emptyIterator();

            @Override
            protected @Nullable T computeNext() {
                if (!page.hasNext()) {
                    // A prepared FETCH would keep the columns of an earlier cursor on this connection.
                    page = handle().createQuery(fetch + " -- " + query.hashCode())
                            .map(mapper)
                            .list()
                            .iterator();
                }
                return page.hasNext() ? page.next() : endOfData();
            }
        };
    }

    /** The connection goes back to a pool, so it must not keep the tables. */
    @Override
    public void close() {
        helpers.shutdown();
        behind.exceptionally(failure -> null).join();
        aside.join();
        closings.forEach(Runnable::run);
        try (handle) {
            handle.execute("CLOSE ALL");
            handle.execute("DISCARD TEMP");
        }
    }
}
