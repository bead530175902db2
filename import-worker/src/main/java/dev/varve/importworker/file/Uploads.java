package dev.varve.importworker.file;

import dev.varve.core.message.Upload;
import dev.varve.core.model.Source;
import dev.varve.core.value.Values;
import dev.varve.importworker.file.read.SourceFile;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.sql.file.UploadChunks;
import jakarta.inject.Singleton;

/** Gives uploads as files to read. */
@Singleton
class Uploads {
    private final UploadChunks chunks;
    private final SpoolFolder spool;

    Uploads(UploadChunks chunks, SpoolFolder spool) {
        this.spool = spool;
        this.chunks = chunks;
    }

    SourceFile file(long upload, Source.Files settings) {
        return file(chunks.find(upload), settings);
    }

    SourceFile file(Upload upload, Source.Files settings) {
        return new SourceFile(
                Values.storable(upload.name()), upload.bytes(), () -> chunks.open(upload), settings, spool);
    }
}
