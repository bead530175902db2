package dev.varve.importworker.file.format;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.error.Refusal;
import dev.varve.platform.job.JobWatcher;
import dev.varve.protocol.message.Upload;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads uploads, which the model service keeps in chunks. */
@Singleton
public class UploadStore {
    private final StagingDatabase database;

    UploadStore(StagingDatabase database) {
        this.database = database;
    }

    public Upload find(long id) {
        return database.jdbi()
                .withHandle(handle -> handle.select("SELECT name, bytes FROM model.uploads WHERE id = ?", id)
                        .map((row, context) -> new Upload(id, row.getString(1), row.getLong(2)))
                        .findOne())
                .orElseThrow(() -> new Refusal("The upload " + id + " is gone. Send the file again."));
    }

    /** It holds one chunk at a time and no connection, so it needs no closing. */
    public InputStream open(Upload upload) {
        var chunks = new AbstractIterator<InputStream>() {
            private int number;
            private long read;
            private final Supplier<byte[]> nextChunk = JobWatcher.including(() -> chunk(upload, number++));

            @Override
            protected @Nullable InputStream computeNext() {
                if (read >= upload.bytes()) {
                    return endOfData();
                }
                byte[] bytes = nextChunk.get();
                read += bytes.length;
                return new ByteArrayInputStream(bytes);
            }
        };
        return new SequenceInputStream(Iterators.asEnumeration(chunks)) {
            @Override
            public void close() {
                // The inherited method would fetch every chunk that is left, only to close it.
            }
        };
    }

    private byte[] chunk(Upload upload, int number) {
        return database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT bytes FROM model.upload_chunks WHERE upload = ? AND number = ?",
                                upload.id(),
                                number)
                        .mapTo(byte[].class)
                        .findOne())
                .orElseThrow(() -> new Refusal("The upload of " + upload.name() + " is gone. Send the file again."));
    }
}
