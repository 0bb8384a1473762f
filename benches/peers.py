"""Times torno beside F3D and plain OpenGL on one model, at 1920 x 1080.

    pip install f3d numpy pyopengl trimesh
    python benches/peers.py MODEL [--split N]

Each --split cuts every triangle into four. It needs EGL, and a release build of torno.
"""

import argparse
import ctypes
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import trimesh

TORNO = str(Path(__file__).parent.parent / "target/release/torno")
WIDTH, HEIGHT, FRAMES, DISTANCE = 1920, 1080, 12, 4.0
F3D_PICTURE = f"""
import sys, f3d
f3d.Engine.autoload_plugins()
engine = f3d.Engine.create(True)
engine.window.size = {WIDTH}, {HEIGHT}
engine.scene.add(sys.argv[1])
engine.window.render_to_image().save(sys.argv[2])
"""


def milliseconds(work: Callable[[], object], runs: int) -> float:
    """The median, after one run to warm up."""
    marks = []
    for _ in range(runs + 1):
        work()
        marks.append(time.perf_counter())
    return 1e3 * statistics.median(after - before for before, after in pairwise(marks))


def process(*command: str) -> float:
    return milliseconds(lambda: subprocess.run(command, check=True, capture_output=True), 3)


def torno_frame(model: str, backend: str) -> float:
    scene = f"--bare --samples 1 --size {WIDTH}x{HEIGHT} --eye 0,0,{DISTANCE} --target 0,0,0 --light from=0,0,1"
    command = [TORNO, "bench", model, "--json", "--frames", str(FRAMES), "--backend", backend, *scene.split()]
    return float(json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["frame_ms"])


def f3d_frame(model: str) -> float:
    import f3d

    f3d.Log.set_verbose_level(f3d.Log.ERROR)
    f3d.Engine.autoload_plugins()
    engine, library = f3d.Engine.create(True), ctypes.CDLL("libGL.so.1")
    engine.window.size = WIDTH, HEIGHT
    engine.scene.add(model)
    window = engine.window
    return milliseconds(lambda: (window.camera.azimuth(360 / FRAMES), window.render(), library.glFinish()), FRAMES)


def opengl_frame(model: str) -> float:
    """One indexed draw from buffer objects, with one light on two sides."""
    os.environ.update(PYOPENGL_PLATFORM="egl", EGL_PLATFORM=os.environ.get("EGL_PLATFORM", "surfaceless"))
    from OpenGL import EGL, GL

    def pairs(*values: int) -> object:
        return (EGL.EGLint * (len(values) + 1))(*values, EGL.EGL_NONE)

    display, config = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY), EGL.EGLConfig()
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    needs = pairs(EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_BLUE_SIZE, 8, EGL.EGL_DEPTH_SIZE, 24)
    EGL.eglChooseConfig(display, needs, ctypes.pointer(config), 1, ctypes.pointer(EGL.EGLint()))
    surface = EGL.eglCreatePbufferSurface(display, config, pairs(EGL.EGL_WIDTH, WIDTH, EGL.EGL_HEIGHT, HEIGHT))
    EGL.eglMakeCurrent(display, surface, surface, EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, None))

    mesh = trimesh.load_mesh(model)
    vertices = np.column_stack([mesh.vertex_normals, mesh.vertices]).astype("f4")
    for kind, array in [(GL.GL_ARRAY_BUFFER, vertices), (GL.GL_ELEMENT_ARRAY_BUFFER, mesh.faces.astype("u4"))]:
        GL.glBindBuffer(kind, GL.glGenBuffers(1))
        GL.glBufferData(kind, np.asarray(array), GL.GL_STATIC_DRAW)
    GL.glInterleavedArrays(GL.GL_N3F_V3F, 0, None)
    for feature in [GL.GL_LIGHTING, GL.GL_LIGHT0, GL.GL_DEPTH_TEST]:
        GL.glEnable(feature)
    GL.glLightModeli(GL.GL_LIGHT_MODEL_TWO_SIDE, True)
    slope = math.tan(math.radians(15))
    GL.glMatrixMode(GL.GL_PROJECTION)
    GL.glFrustum(-slope * WIDTH / HEIGHT, slope * WIDTH / HEIGHT, -slope, slope, 1, 2 * DISTANCE)
    GL.glMatrixMode(GL.GL_MODELVIEW)
    GL.glTranslatef(0, 0, -DISTANCE)

    def turn_and_draw() -> None:
        GL.glRotatef(360 / FRAMES, 0, 1, 0)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT | GL.GL_COLOR_BUFFER_BIT)
        GL.glDrawElements(GL.GL_TRIANGLES, 3 * len(mesh.faces), GL.GL_UNSIGNED_INT, None)
        GL.glFinish()

    return milliseconds(turn_and_draw, FRAMES)


def apart(peer: Callable[[str], float], model: str) -> float:
    """Each peer loads its own OpenGL, so it gets a process to itself."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(peer, model).result()


def report(work: str, theirs: float, ours: float) -> None:
    print(f"{work:<34} peer {theirs:8.1f} ms   torno {ours:7.1f} ms   {theirs / ours:5.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--split", type=int, default=0, metavar="N")
    options = parser.parse_args()
    mesh = trimesh.load_mesh(options.model)
    mesh.apply_translation(-mesh.bounds.mean(axis=0))
    mesh.apply_scale(1 / np.linalg.norm(mesh.vertices, axis=1).max())
    for _ in range(options.split):
        mesh = mesh.subdivide()
    print(len(mesh.faces), "triangles")
    with tempfile.TemporaryDirectory() as folder:
        model, picture = f"{folder}/model.obj", f"{folder}/picture.png"
        mesh.export(model, include_normals=False, include_texture=False, digits=6)
        theirs = process(sys.executable, "-c", F3D_PICTURE, model, picture) - process(sys.executable, "-c", "")
        report("File to PNG, beside F3D", theirs, process(TORNO, model, "--size", f"{WIDTH}x{HEIGHT}", "-o", picture))
        report("A CPU frame, beside OpenGL", apart(opengl_frame, model), torno_frame(model, "cpu"))
        report("A wgpu frame, beside F3D", apart(f3d_frame, model), torno_frame(model, "gpu"))


if __name__ == "__main__":
    main()
