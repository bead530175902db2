package dev.varve.modelservice.queue;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.platform.database.CopyWriter;
import dev.varve.protocol.api.ApiLimits;
import dev.varve.protocol.message.Upload;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** Uploaded files, in chunks that any import worker can read. */
@Singleton
public class UploadTable {
    private static final int CHUNK_BYTES = 1 << 20;

    private final ModelDatabase database;

    UploadTable(ModelDatabase database) {
        this.database = database;
    }

    public record Stored(Upload file, String digest) {}

    /** One transaction, so an upload that breaks off leaves nothing. */
    public Upload store(String name, InputStream content) {
        long id = database.one("SELECT nextval('model.upload_id')", long.class);
        return database.jdbi().inTransaction(handle -> {
            Hasher digest = Hashing.sha256().newHasher();
            AtomicLong size = new AtomicLong();
            CopyWriter.copy(handle, "model.upload_chunk (upload, number, bytes)", copy -> {
                int number = 0;
                for (byte[] chunk = next(content); chunk.length > 0; chunk = next(content)) {
                    ApiLimits.checkUpload(name, size.addAndGet(chunk.length));
                    digest.putBytes(chunk);
                    copy.row().bigint(id).integer(number++).bytea(chunk);
                }
            });
            handle.execute(
                    "INSERT INTO model.upload (id, name, bytes, digest) VALUES (?, ?, ?, ?)",
                    id,
                    name,
                    size.get(),
                    digest.hash().toString());
            return new Upload(id, name, size.get());
        });
    }

    /** An upload that no job has taken. */
    public Optional<Stored> free(long id) {
        return database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT name, bytes, digest FROM model.upload WHERE id = ? AND job IS NULL FOR UPDATE",
                                id)
                        .map((row, context) ->
                                new Stored(new Upload(id, row.getString(1), row.getLong(2)), row.getString(3)))
                        .findOne());
    }

    public void give(Collection<Long> uploads, long job) {
        database.jdbi()
                .useHandle(handle -> handle.createUpdate("UPDATE model.upload SET job = :job WHERE id = ANY(:ids)")
                        .bind("job", job)
                        .bindArray("ids", Long.class, uploads)
                        .execute());
    }

    /** Deletes those of the uploads that no job has taken. */
    public void discard(Collection<Long> uploads) {
        database.jdbi()
                .useHandle(handle -> delete(handle, "job IS NULL AND id = ANY(:ids)")
                        .bindArray("ids", Long.class, uploads)
                        .mapToMap()
                        .list());
    }

    /** Deletes the uploads of ended jobs, and those that no job took in time. */
    public void sweep(Duration abandonedAfter) {
        database.jdbi()
                .useHandle(handle -> delete(handle, """
                        job IS NULL AND created_at < now() - make_interval(secs => :seconds)
                        OR EXISTS (SELECT FROM model.job WHERE id = upload.job AND ended_at IS NOT NULL)""")
                        .bind("seconds", abandonedAfter.toSeconds())
                        .mapToMap()
                        .list());
    }

    private static Query delete(Handle handle, String condition) {
        return handle.createQuery("""
                WITH gone AS (DELETE FROM model.upload WHERE %s RETURNING id)
                SELECT model.drop_chunks(array_agg(id)) FROM gone HAVING count(*) > 0""".formatted(condition));
    }

    private static byte[] next(InputStream content) {
        try {
            byte[] chunk = new byte[CHUNK_BYTES];
            int length = content.readNBytes(chunk, 0, CHUNK_BYTES);
            return length == CHUNK_BYTES ? chunk : Arrays.copyOf(chunk, length);
        } catch (IOException e) {
            throw new Refusal("The upload broke off: " + e.getMessage());
        }
    }
}
