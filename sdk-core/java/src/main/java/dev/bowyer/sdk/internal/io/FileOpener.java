package dev.bowyer.sdk.internal.io;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** Opens files for one task, or for the driver. Any thread may use it and its inputs. */
public final class FileOpener {
  private final Configuration hadoopConf;
  private final CompressionCodecFactory hadoopCodecs;
  private final Runnable cancellationCheck;

  /** Hadoop's own cache walks the stack on each lookup, to find the user. */
  private final Map<String, FileSystem> fileSystems = new ConcurrentHashMap<>();

  /** Shared by all inputs, so that it stays in the CPU cache and a small file allocates none. */
  private final byte[] transferBuffer = new byte[HadoopInput.BLOCK_SIZE];

  /**
   * Creates the opener.
   *
   * @param cancellationCheck runs before each read, and throws if the task is cancelled
   */
  public FileOpener(Configuration hadoopConf, Runnable cancellationCheck) {
    this.hadoopConf = hadoopConf;
    this.hadoopCodecs = new CompressionCodecFactory(hadoopConf);
    this.cancellationCheck = cancellationCheck;
  }

  public FileSystem getFileSystem(Path path) throws IOException {
    URI uri = path.toUri();
    String key = uri.getScheme() + "://" + uri.getAuthority();
    FileSystem fileSystem = fileSystems.get(key);
    if (fileSystem == null) {
      fileSystem = path.getFileSystem(hadoopConf);
      fileSystems.put(key, fileSystem);
    }
    return fileSystem;
  }

  public boolean isCompressed(Path path) {
    return Codec.find(path, hadoopCodecs).isPresent();
  }

  /** Throws if the file's length or modification time differs from the listing. */
  public void checkUnchanged(FileSplit split) throws IOException {
    FileStatus current = getFileSystem(split.path()).getFileStatus(split.path());
    // Object stores report milliseconds in a listing, and seconds otherwise.
    if (current.getLen() != split.fileLength()
        || Math.abs(current.getModificationTime() - split.modificationTime()) >= 1000) {
      throw new IOException(
          ("%s has changed since it was listed (then %s bytes, now %s). Files must arrive whole:"
                  + " write them elsewhere and move them in. Then call load() again, and recreate"
                  + " any view of it. Only a catalog table is updated by REFRESH TABLE.")
              .formatted(split.path(), split.fileLength(), current.getLen()));
    }
  }

  /** Returns a file's decompressed content. No request is made until it is read. */
  public HadoopInput open(Path path, long length) throws IOException {
    FileSystem fileSystem = getFileSystem(path);
    Codec codec = Codec.find(path, hadoopCodecs).orElse(null);
    String name = path.getName();
    ByteSource source = new UncompressedSource(fileSystem, path, length);
    if (codec != null) {
      name = name.substring(0, name.length() - codec.suffix().length());
      source = new DecompressedSource(fileSystem, path, codec);
    }
    return new HadoopInput(path.toString(), name, source, transferBuffer, cancellationCheck);
  }
}
