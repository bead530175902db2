package dev.varve.importworker.file.format;

import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.model.Source;
import dev.varve.model.value.Values;
import dev.varve.protocol.message.Upload;
import jakarta.inject.Singleton;

/** Gives uploads as files to read. */
@Singleton
public class UploadedFiles {
    private final UploadStore chunks;
    private final SpoolFolder spool;

    UploadedFiles(UploadStore chunks, SpoolFolder spool) {
        this.spool = spool;
        this.chunks = chunks;
    }

    public SourceFile file(long upload, Source.Files settings) {
        return file(chunks.find(upload), settings);
    }

    public SourceFile file(Upload upload, Source.Files settings) {
        return new SourceFile(
                Values.storable(upload.name()), upload.bytes(), () -> chunks.open(upload), settings, spool);
    }
}
