package io.lading.internal.remote;

import java.net.URI;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.TransientApiMetadata;

/** S3Proxy on loopback, with one bucket in memory. It checks each request's signature. */
final class S3Server {
    static final String BUCKET = "lake";
    static final String KEY = "test-key";
    static final String SECRET = "test-s3cr3t";

    private final BlobStore store = ContextBuilder.newBuilder(new TransientApiMetadata())
            .credentials(KEY, SECRET)
            .build(BlobStoreContext.class)
            .getBlobStore();
    private final S3Proxy proxy = S3Proxy.builder()
            .blobStore(store)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, KEY, SECRET)
            .build();

    S3Server() throws Exception {
        store.createContainerInLocation(null, BUCKET);
        proxy.start();
    }

    int port() {
        return proxy.getPort();
    }

    void put(String key, byte[] content) {
        store.putBlob(
                BUCKET,
                store.blobBuilder(key)
                        .payload(content)
                        .contentLength(content.length)
                        .build());
    }

    void delete(String key) {
        store.removeBlob(BUCKET, key);
    }

    void stop() throws Exception {
        proxy.stop();
    }
}
