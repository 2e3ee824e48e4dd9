# Every operator's image. It takes the bundle that `npm run build` made and runs nothing, so any
# platform builds without emulation. `npm run images` fills in the arguments.
ARG BASE=gcr.io/distroless/nodejs24-debian13:nonroot
FROM ${BASE}

ARG APP
# As .mjs it is an ES module without a package.json.
COPY apps/${APP}/dist/main.js /app/main.mjs
COPY apps/${APP}/dist/main.js.map /app/
COPY LICENSE apps/${APP}/dist/THIRD-PARTY-LICENSES.txt /licenses/

# Distroless keeps node in /nodejs/bin, and other bases in the usual places.
ENV PATH=/nodejs/bin:/usr/local/bin:/usr/bin:/bin
# A number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
# The flags keep memory low. See docs/images.md.
ENTRYPOINT ["node", "--max-semi-space-size=2", "--heap-growing-percent=30", "--no-turbofan", "--invocation-count-for-maglev=4000", "/app/main.mjs"]
