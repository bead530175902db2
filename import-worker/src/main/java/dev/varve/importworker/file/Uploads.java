package dev.varve.importworker.file;

import dev.varve.importworker.file.format.SourceFile;
import dev.varve.importworker.file.spool.SpoolFolder;
import dev.varve.model.Source;
import dev.varve.model.value.Values;
import dev.varve.protocol.message.Upload;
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
