package io.lading.internal.remote;

import io.lading.LadingException;
import io.lading.WrongCallException;
import io.lading.internal.remote.S3Bucket.ObjectVersion;
import io.lading.spi.FileEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.S3Object;

/** An object, or as a folder the keys that start with its key and a slash. One key can be both. */
final class S3Entry extends RemoteEntry {
    /** What a folder holds, by name. */
    private record Listing(Map<String, S3Entry> files, Map<String, S3Entry> folders) {
        Listing() {
            this(new HashMap<>(), new HashMap<>());
        }
    }

    private final S3Bucket bucket;
    private final @Nullable S3Entry parent;
    private final String fileName;
    private final String key;
    private @Nullable ObjectVersion version;
    private @Nullable Boolean folder;
    private @Nullable Future<Listing> listing;

    private S3Entry(RemoteResources resources, S3Bucket bucket, @Nullable S3Entry parent, String fileName) {
        super(resources);
        this.bucket = bucket;
        this.parent = parent;
        this.fileName = fileName;
        key = parent == null ? "" : parent.prefix() + fileName;
    }

    static FileEntry root(String scheme, String bucket) {
        if (bucket.isEmpty()) {
            throw new WrongCallException("An address in S3 starts with a bucket: " + scheme + "://bucket/key.");
        }
        S3Bucket store = new S3Bucket(S3Clients.create(scheme + "://" + bucket), scheme, bucket);
        return new S3Entry(RemoteResources.create(), store, null, "");
    }

    private String prefix() {
        return parent == null ? "" : key + "/";
    }

    @Override
    public String name() {
        return bucket.name(key);
    }

    @Override
    public String fileName() {
        return fileName;
    }

    @Override
    public String address() {
        return "s3" + name().substring(bucket.scheme().length());
    }

    @Override
    public S3Entry child(String name) {
        return new S3Entry(resources, bucket, this, name);
    }

    @Override
    public @Nullable FileEntry parent() {
        return parent;
    }

    @Override
    public boolean isFile() {
        try {
            // Some tools mark a folder with an empty object of its name.
            return parent != null && (size() > 0 || !isFolder());
        } catch (LadingException e) {
            if (e.kind() == LadingException.Kind.INTERRUPTED) {
                throw e;
            }
            // The answer to HEAD gives no reason, and a folder may get a denial. What is asked next tells more.
            return version != null;
        }
    }

    @Override
    public boolean isFolder() {
        if (folder == null) {
            folder = parent == null || bucket.hasKeysUnder(prefix());
        }
        return folder;
    }

    @Override
    public void expectListing(boolean deep) {
        if (listing == null) {
            listing = resources.requests().start(() -> list(deep));
        }
    }

    @Override
    public List<FileEntry> children() {
        Listing all = listing == null ? list(false) : RequestPool.await(listing);
        List<FileEntry> children = new ArrayList<>(all.folders().values());
        all.files().forEach((name, file) -> {
            if (file.size() > 0 || !all.folders().containsKey(name)) {
                children.add(file);
            }
        });
        return children;
    }

    private Listing list(boolean deep) {
        Listing top = new Listing();
        int start = prefix().length();
        bucket.list(prefix(), deep, page -> {
            for (CommonPrefix inner : page.commonPrefixes()) {
                String name = inner.prefix().substring(start, inner.prefix().length() - 1);
                top.folders().computeIfAbsent(name, this::innerFolder);
            }
            for (S3Object object : page.contents()) {
                add(top, object.key().substring(start), new ObjectVersion(object.size(), object.eTag()), deep);
            }
        });
        return top;
    }

    private void add(Listing to, String path, ObjectVersion object, boolean deep) {
        int slash = path.indexOf('/');
        if (slash >= 0) {
            S3Entry inner = to.folders().computeIfAbsent(path.substring(0, slash), this::innerFolder);
            if (deep) {
                if (inner.listing == null) {
                    inner.listing = CompletableFuture.completedFuture(new Listing());
                }
                inner.add(RequestPool.await(inner.listing), path.substring(slash + 1), object, true);
            }
        } else if (!path.isEmpty()) {
            S3Entry file = child(path);
            file.version = object;
            file.folder = false;
            to.files().put(path, file);
        }
    }

    private S3Entry innerFolder(String name) {
        S3Entry inner = child(name);
        inner.folder = true;
        return inner;
    }

    private ObjectVersion version() {
        if (version == null) {
            version = bucket.fetchVersion(key);
        }
        return version;
    }

    @Override
    public long size() {
        return version().size();
    }

    @Override
    byte[] read(long position, byte[] into) {
        if (into.length > 0) {
            bucket.read(key, version(), position, into);
        }
        return into;
    }
}
