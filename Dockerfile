# One image for every part of the service. docker-compose.yml gives each its command.
# Z3's wheel for Arm needs glibc 2.38, which Debian has from trixie on.
FROM python:3.11-slim-trixie

# Without libseccomp, programs would run outside the kernel sandbox.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

COPY . /src/
RUN pip install --no-cache-dir --constraint /src/requirements.txt /src

# A new volume takes its owner from the folder that it is mounted over.
RUN useradd --create-home --uid 10001 clauz3 \
    && install -d -o clauz3 -g clauz3 -m 700 /data /keys
USER clauz3
WORKDIR /home/clauz3
ENV CLAUZ3_DATA=/data PYTHONUNBUFFERED=1

EXPOSE 8765
CMD ["clauz3", "serve", "web", "--host", "0.0.0.0"]
