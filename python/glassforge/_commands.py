"""Written by tools/generate_python_commands.py: do not edit."""

# fmt: off
# ruff: noqa: E501, I001

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import pandas as pd

from ._call import run_simulation, run_table
from ._values import Formula, PathLike, Run, Structure, TableLike, Text, Texts

__all__ = [
    "curve",
    "data_fetch",
    "design",
    "energy",
    "evaluate",
    "explain",
    "map",
    "md",
    "plasticity",
    "predict",
    "pull",
    "quench",
    "regress",
    "screen",
    "structure",
    "study_init",
    "study_report",
    "study_run",
    "study_status",
    "train",
]


def curve(
    files: TableLike | Iterable[TableLike],
    *,
    strain: Text | None = None,
    stress: Text | None = None,
    lateral: Texts | None = None,
    strain_unit: Text | None = None,
    stress_unit: Text | None = None,
    area_mm2: float | None = None,
    diameter_mm: float | None = None,
    length_mm: float | None = None,
    compliance: float | None = None,
    known_modulus: float | None = None,
    offset: float | None = None,
    fit_window: Text | None = None,
    flow_window: Text | None = None,
    toughness_strain: float | None = None,
    ends_at_fracture: bool = False,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Modulus, strengths and toughness from stress-strain curves.

    On the command line: glassforge curve tensile_test.csv --area-mm2 3.14 --length-mm 10

    Args:
        files: Curves: curve.csv, LAMMPS output or a test machine's export.
        strain: Column of strain, elongation or travel, by name or by number from 1.
        stress: Column of stress or force, by name or by number from 1.
        lateral: Columns of lateral strain or of the sides' lengths.
        strain_unit: If the file gives none: fraction, %, microstrain, mm, um, in.
        stress_unit: If the file gives none: GPa, MPa, bar, atm, ksi, N, kN, lbf.
        area_mm2: The specimen's cross-section (mm2).
        diameter_mm: The diameter of a round specimen (mm).
        length_mm: The specimen's gauge length (mm).
        compliance: The machine's own give (mm/kN); 0 if the travel was measured on the
            specimen.
        known_modulus: Correct the strain so that the elastic slope is this (GPa).
        offset: Plastic strain that defines yield, as a fraction (default: 0.002).
        fit_window: Fit the modulus between these strains, FROM:TO (default: find the elastic
            range).
        flow_window: Strains between which the flow stress is averaged, FROM:TO (default:
            0.15:0.20).
        toughness_strain: Strain up to which toughness is summed, unless the specimen breaks
            first (default: 0.20).
        ends_at_fracture: The specimen broke at the last row, though the record shows no fall.
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("curve", locals())


def data_fetch(
    *,
    from_: PathLike | None = None,
    potentials: bool = False,
    output: PathLike | None = None,
    table: Literal["sources", "properties", "cleaning", "measurements"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Download, clean and merge the public measurements.

    On the command line: glassforge data fetch --output public.csv

    Args:
        from_: Take the tables, and any named potentials, from this folder instead.
        potentials: Also download every named potential, for use without a network.
        output: Also write the merged table to this CSV file.
        table: Which table to give (default: sources).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("data fetch", locals())


def design(
    *,
    want: Texts | None = None,
    maximize: Texts | None = None,
    minimize: Texts | None = None,
    elements: Texts | None = None,
    exclude: Texts | None = None,
    require: Texts | None = None,
    base: Texts | None = None,
    range: Texts | None = None,
    components: Text | None = None,
    step: float | None = None,
    min_share: float | None = None,
    near: Formula | None = None,
    max_change: float | None = None,
    input: TableLike | None = None,
    top: int | None = None,
    charge_g: float | None = None,
    explore: bool = False,
    min_distance: float | None = None,
    domain: Literal["inside", "edge", "outside"] | None = None,
    caution: float | None = None,
    element_cost: float | None = None,
    evaluations: int | None = None,
    model: PathLike | None = None,
    basis: Literal["at", "wt", "ratio"] | None = None,
    table: Literal["alloys", "closest", "start", "charge", "nearest", "front"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Find alloys that are likely to form a glass with the properties that you want.

    On the command line: glassforge design --want 'E>=180' --want 'yield>=3.5'

    Args:
        want: A bound or a target, as 'E>=180', 'E=80:100', 'yield=4' or 'p_bulk>=0.8'; repeat
            it.
        maximize: Properties to raise; several objectives give the Pareto front.
        minimize: Properties to lower, such as price or density.
        elements: Use only these (default: all that the model knows, but hazardous ones).
        exclude: Never use these elements.
        require: Every alloy holds these elements.
        base: The element with the largest share; of several, any one.
        range: An element's share in at%, as B=10:25, Nb=0:5 or Al=10.
        components: How many elements an alloy has, as N or FEWEST:MOST (default: 2:7).
        step: The grid of shares, in at% (default: 1, or finer to suit --near).
        min_share: The least share of an element, in at% (default: one step).
        near: Improve this alloy by small changes.
        max_change: With --near, how much may be replaced, in at% (default: 10).
        input: Rank the alloys of this table instead of searching.
        top: How many alloys to list (default: 20).
        charge_g: Give the grams of each element for a charge of this many grams.
        explore: Propose the batch that is most worth measuring next.
        min_distance: Between listed alloys, in at% (default: 20, less if need be).
        domain: How far from the training data to go (default: inside; edge to --explore
            --elements).
        caution: Rank objectives by the predicted value (0) or the interval's worse end (1)
            (default: 1).
        element_cost: The gain, in %, that each extra element must bring (default: 2).
        evaluations: How many alloys to try; a space with no more is tried whole (default:
            100000).
        model: default, paper, or a file from `train` (default: default).
        basis: What the numbers in formulas are: atomic percent, weight percent, or atoms
            (default: at).
        table: Which table to give (default: alloys).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("design", locals())


def energy(
    structure: Structure,
    *,
    types: Texts | None = None,
    forces: PathLike | None = None,
    minimize: bool = False,
    relax_box: bool = False,
    force_tolerance: float | None = None,
    save: PathLike | None = None,
    potential: PathLike | None = None,
    precision: Literal["mixed", "double"] | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Energy, stress and forces of a structure, as it is or minimised.

    On the command line: glassforge energy glass.data --potential sheng-zr-cu --forces
        forces.dump

    Args:
        structure: A LAMMPS data or dump file or extended XYZ, plain or gzipped.
        types: The elements of types 1, 2, ..., as in Cu,Zr (default: from the file's symbols or
            masses).
        forces: Write forces (eV/Å) as a LAMMPS dump.
        minimize: First move the atoms to a minimum.
        relax_box: Minimise with the box's lengths free.
        force_tolerance: The largest force left after minimising, in eV/Å (default: 0.001).
        save: Write the structure: .data, .dump or .xyz, with or without .gz.
        potential: An eam/alloy or eam/fs file, or a name such as zhou2004 or sheng-zr-cu; leave
            it out to see which fit.
        precision: mixed is fast; double is the plain reference (default: mixed).
        device: Where to run (default: cpu).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("energy", locals())


def evaluate(
    measurements: TableLike | Iterable[TableLike] | None = None,
    *,
    with_public: bool = False,
    basis: Literal["at", "wt", "ratio"] | None = None,
    split: Literal["random", "system", "base"] | None = None,
    folds: int | None = None,
    method: Literal["default", "paper"] | None = None,
    hidden: int | Iterable[int] | None = None,
    learning_rate: float | None = None,
    cycles: int | None = None,
    table: Literal["errors", "glass", "domains", "predictions"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Measure a method's errors and the coverage of its intervals on held-out alloys.

    On the command line: glassforge evaluate measurements.csv --split system

    Args:
        measurements: Tables with `formula`, and any of the properties and `glass`.
        with_public: Also learn from the public measurements, which are fetched if need be.
        basis: What the numbers in formulas are: atomic percent, weight percent, or atoms
            (default: at).
        split: Hold out compositions, whole sets of elements, or whole base elements (default:
            random).
        folds: How many parts are held out in turn (default: 5).
        method: Our model, or the design paper's networks for E and yield strength (default:
            default).
        hidden: With --method paper: neurons in each hidden layer (default: 80,10).
        learning_rate: With --method paper: the rate of backpropagation (default: 0.3).
        cycles: With --method paper: the most passes through the training rows (default: 5000).
        table: Which table to give (default: errors).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("evaluate", locals())


def explain(
    formula: Formula | None = None,
    *,
    add: Texts | None = None,
    properties: Texts | None = None,
    model: PathLike | None = None,
    basis: Literal["at", "wt", "ratio"] | None = None,
    input: TableLike | None = None,
    repeats: int | None = None,
    method: Literal["default", "paper"] | None = None,
    hidden: int | Iterable[int] | None = None,
    learning_rate: float | None = None,
    cycles: int | None = None,
    table: Literal["alone", "added", "effects", "correlations", "prediction", "curves"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """What each element does in an alloy, or which element properties matter.

    On the command line: glassforge explain Zr55Cu30Al10Ni5 --add Y,Nb

    Args:
        formula: The alloy; without one, the importance of the elements' properties is measured.
        add: With a formula: also try these elements.
        properties: Only these, such as E,yield,price; by default, all.
        model: default, paper, or a file from `train` (default: default).
        basis: What the numbers in formulas are: atomic percent, weight percent, or atoms
            (default: at).
        input: Without a formula: measurements to use (default: the public ones).
        repeats: Without a formula: how many of five held-out fifths to test (default: 5, or 1
            with --method paper).
        method: Our model, or the design paper's networks for E and yield strength (default:
            default).
        hidden: With --method paper: neurons in each hidden layer (default: 80,10).
        learning_rate: With --method paper: the rate of backpropagation (default: 0.3).
        cycles: With --method paper: the most passes through the training rows (default: 5000).
        table: Which table to give (default: alone).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("explain", locals())


def map(
    corners: Formula | Iterable[Formula],
    *,
    properties: Texts | None = None,
    step: float | None = None,
    basis: Literal["at", "wt", "ratio"] | None = None,
    model: PathLike | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Properties and glass formation across a binary or ternary system.

    On the command line: glassforge map Zr Cu Al --properties Tg,Dmax --report map.html

    Args:
        corners: Two or three elements or alloys.
        properties: What to map, beside glass formation (default: E,yield).
        step: Spacing in at% (default: 1 for a binary, 2.5 for a ternary).
        basis: What the numbers in formulas are: atomic percent, weight percent, or atoms
            (default: at).
        model: default, paper, or a file from `train` (default: default).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("map", locals())


def md(
    structure: Structure,
    *,
    types: Texts | None = None,
    ensemble: Literal["nve", "nvt", "npt"] | None = None,
    temperature: float | None = None,
    steps: int | None = None,
    schedule: Text | None = None,
    pressure: float | None = None,
    axes: Texts | None = None,
    barostat: Literal["iso", "aniso"] | None = None,
    thermostat_time: float | None = None,
    barostat_time: float | None = None,
    thermo_every: int | None = None,
    potential: PathLike | None = None,
    precision: Literal["mixed", "double"] | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    output: PathLike | None = None,
    timestep: float | None = None,
    dump_every: int | None = None,
    checkpoint_seconds: float | None = None,
    save: PathLike | None = None,
    dry_run: bool = False,
    table: Literal["summary", "thermo"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> Run:
    """Molecular dynamics of a structure in NVE, NVT or NPT.

    On the command line: glassforge md glass.data --potential sheng-zr-cu --ensemble npt
        --temperature 300 --steps 10000 --output run

    Args:
        structure: A LAMMPS data or dump file or extended XYZ, plain or gzipped.
        types: The elements of types 1, 2, ..., as in Cu,Zr (default: from the file's symbols or
            masses).
        ensemble: What is held constant (default: nvt).
        temperature: In K; nve needs it only to draw velocities.
        steps: Time steps.
        schedule: Instead of --steps, holds and ramps from --temperature on, as in 'ramp to 700
            K at 1e12 K/s, hold 2 ns, ramp to 300 K in 50 ps'.
        pressure: On the free axes, in GPa (default: 0).
        axes: For x, y and z: free, fixed or an engineering strain rate per s, as in
            1e9,free,fixed (default: free under npt, else fixed).
        barostat: iso keeps the free axes' ratios; aniso frees each (default: aniso only where
            the sample is surely solid).
        thermostat_time: The thermostat's relaxation time in fs.
        barostat_time: The barostat's period in fs.
        thermo_every: Steps between the rows of thermo.csv (default: up to 500 rows).
        potential: An eam/alloy or eam/fs file, or a name such as zhou2004 or sheng-zr-cu; leave
            it out to see which fit.
        precision: mixed is fast; double is the plain reference (default: mixed).
        device: Where to run (default: cpu).
        output: The run's folder; the same command resumes it.
        timestep: Time step in fs (default: 2, or less for light elements).
        dump_every: Steps between the frames of trajectory.dump (default: no trajectory).
        checkpoint_seconds: Wall-clock time between checkpoints, in s (default: 10).
        save: Also write the final sample here: .data, .dump or .xyz, with or without .gz.
        dry_run: Print the cost in time and memory, and stop.
        table: Which table to give (default: summary).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_simulation("md", locals())


def plasticity(
    structure: Structure | None = None,
    *,
    types: Texts | None = None,
    cu: float | None = None,
    formula: Formula | None = None,
    temperature: float | None = None,
    youngs_modulus: float | None = None,
    poisson_ratio: float | None = None,
    value: Texts | None = None,
    model: PathLike | None = None,
    potential: PathLike | None = None,
    precision: Literal["mixed", "double"] | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Predict a simulated glass's plastic properties from its elastic ones.

    On the command line: glassforge plasticity --cu 50 --temperature 300 --youngs-modulus 45
        --poisson-ratio 0.41

    Args:
        structure: A glass whose E and Poisson's ratio are to be measured: LAMMPS data or dump,
            or XYZ.
        types: The elements of types 1, 2, ..., as in Cu,Zr (default: from the file's symbols or
            masses).
        cu: Cu in a Cu-Zr glass, in at%.
        formula: The composition, instead of --cu.
        temperature: In K.
        youngs_modulus: In GPa.
        poisson_ratio: Poisson's ratio.
        value: Any other column of the study, as in cooling_rate_K_per_s=1e13.
        model: A model that `regress --output` saved (default: Cu-Zr).
        potential: For measuring the sample (default: the study's).
        precision: mixed is fast; double is the plain reference (default: mixed).
        device: Where to run (default: cpu).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("plasticity", locals())


def predict(
    formulas: Formula | Iterable[Formula] | None = None,
    *,
    input: TableLike | None = None,
    model: PathLike | None = None,
    properties: Texts | None = None,
    basis: Literal["at", "wt", "ratio"] | None = None,
    charge_g: float | None = None,
    nearest: int | None = None,
    table: Literal["predictions", "charge", "nearest"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Predict the properties of alloys as glasses, and their chance of forming one.

    On the command line: glassforge predict Zr55Cu30Al10Ni5 Fe48Cr15Mo14C15B6Er2

    Args:
        formulas: Alloys, such as Zr55Cu30Al10Ni5.
        input: A table of alloys, with a `formula` column.
        model: default, paper, or a file from `train` (default: default).
        properties: Only these, such as E,yield,price; by default, all.
        basis: What the numbers in formulas are: atomic percent, weight percent, or atoms
            (default: at).
        charge_g: Give the grams of each element for a charge of this many grams.
        nearest: How many measured alloys to show beside each, after `data fetch` (default: 3).
        table: Which table to give (default: predictions).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("predict", locals())


def pull(
    structure: Structure,
    *,
    types: Texts | None = None,
    temperature: float | None = None,
    strain_rate: float | None = None,
    max_strain: float | None = None,
    compress: bool = False,
    axis: Literal["x", "y", "z"] | None = None,
    replicate: Texts | None = None,
    relax_time: float | None = None,
    strain_step: float | None = None,
    potential: PathLike | None = None,
    precision: Literal["mixed", "double"] | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    output: PathLike | None = None,
    timestep: float | None = None,
    dump_every: int | None = None,
    checkpoint_seconds: float | None = None,
    save: PathLike | None = None,
    dry_run: bool = False,
    table: Literal["summary", "curve", "thermo"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> Run:
    """Pull or compress a sample along one axis, with its sides free.

    On the command line: glassforge pull glass/final.data --potential sheng-zr-cu --temperature
        300 --strain-rate 1e9 --max-strain 0.2 --output tension

    Args:
        structure: A LAMMPS data or dump file or extended XYZ, plain or gzipped.
        types: The elements of types 1, 2, ..., as in Cu,Zr (default: from the file's symbols or
            masses).
        temperature: In K (default: 300).
        strain_rate: Engineering strain per s; negative compresses (default: 1e9).
        max_strain: Engineering strain at the end, as a fraction; negative compresses (default:
            0.2).
        compress: Compress instead of pulling.
        axis: The loaded axis (default: x).
        replicate: Tile the sample first, as in 4,2,1.
        relax_time: Time at zero stress before loading, in ps; 0 loads the box as it is
            (default: 10).
        strain_step: The strain that each point of the curve is the mean of (default: 0.0005).
        potential: An eam/alloy or eam/fs file, or a name such as zhou2004 or sheng-zr-cu; leave
            it out to see which fit.
        precision: mixed is fast; double is the plain reference (default: mixed).
        device: Where to run (default: cpu).
        output: The run's folder; the same command resumes it.
        timestep: Time step in fs (default: 2, or less for light elements).
        dump_every: Steps between the frames of trajectory.dump (default: no trajectory).
        checkpoint_seconds: Wall-clock time between checkpoints, in s (default: 10).
        save: Also write the final sample here: .data, .dump or .xyz, with or without .gz.
        dry_run: Print the cost in time and memory, and stop.
        table: Which table to give (default: summary).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_simulation("pull", locals())


def quench(
    formula: Formula,
    *,
    basis: Literal["at", "wt", "ratio"] | None = None,
    atoms: int | None = None,
    shape: Texts | None = None,
    box: Texts | None = None,
    cooling_rate: float | None = None,
    temperature: float | None = None,
    melt_temperature: float | None = None,
    melt_time: float | None = None,
    cool_to: float | None = None,
    relax_time: float | None = None,
    schedule: Text | None = None,
    preset: Literal["paper"] | None = None,
    potential: PathLike | None = None,
    precision: Literal["mixed", "double"] | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    output: PathLike | None = None,
    timestep: float | None = None,
    dump_every: int | None = None,
    checkpoint_seconds: float | None = None,
    save: PathLike | None = None,
    dry_run: bool = False,
    table: Literal["summary", "thermo"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> Run:
    """Melt an alloy and cool it into a glass.

    On the command line: glassforge quench Cu50Zr50 --potential sheng-zr-cu --atoms 4000
        --cooling-rate 1e12 --temperature 300 --output glass

    Args:
        formula: The alloy, such as Cu50Zr50.
        basis: What the numbers in formulas are: atomic percent, weight percent, or atoms
            (default: at).
        atoms: The number of atoms (default: 4000).
        shape: The ratios of the box's edges, as in 4,2,1 (default: a cube).
        box: Instead of --atoms, the box's lengths in Å, as in 162,64.8,16.2.
        cooling_rate: In K/s (default: 1e12).
        temperature: Where the glass relaxes, in K (default: 300).
        melt_temperature: In K (default: from the elements).
        melt_time: In ps (default: 20).
        cool_to: Where cooling ends, in K (default: --temperature).
        relax_time: In ps (default: 20).
        schedule: Holds and ramps after the melt, as in 'ramp to 700 K, hold 2 ns'; cooling goes
            on from where they end.
        preset: paper: 10 ns at 2500 K, 1e11 K/s to 50 K, 1 ns at --temperature, 1 fs steps;
            other options overrule it.
        potential: An eam/alloy or eam/fs file, or a name such as zhou2004 or sheng-zr-cu; leave
            it out to see which fit.
        precision: mixed is fast; double is the plain reference (default: mixed).
        device: Where to run (default: cpu).
        output: The run's folder; the same command resumes it.
        timestep: Time step in fs (default: 2, or less for light elements).
        dump_every: Steps between the frames of trajectory.dump (default: no trajectory).
        checkpoint_seconds: Wall-clock time between checkpoints, in s (default: 10).
        save: Also write the final sample here: .data, .dump or .xyz, with or without .gz.
        dry_run: Print the cost in time and memory, and stop.
        table: Which table to give (default: summary).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_simulation("quench", locals())


def regress(
    samples: TableLike,
    *,
    responses: Texts | None = None,
    predictors: Texts | None = None,
    keep: Texts | None = None,
    exclude: Texts | None = None,
    min_correlation: float | None = None,
    duplicate_correlation: float | None = None,
    top: int | None = None,
    methods: Literal["linear", "ridge", "lasso", "gaussian_process"] | Iterable[Literal["linear", "ridge", "lasso", "gaussian_process"]] | None = None,
    folds: int | None = None,
    group: Text | None = None,
    ridge_penalty: float | None = None,
    lasso_penalty: float | None = None,
    output: PathLike | None = None,
    table: Literal["models", "statistics", "correlations", "selection", "lasso_path", "predictions"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Statistics, correlations and cross-validated regression on any table.

    On the command line: glassforge regress samples.csv --predictors
        temperature_K,youngs_modulus_GPa --responses uts_GPa

    Args:
        samples: A table with one row for each sample.
        responses: Columns to predict (default: the six plastic properties of a study).
        predictors: Columns to predict from (default: selected by rank correlation).
        keep: Columns that the selection must keep.
        exclude: Columns that the selection must not see.
        min_correlation: The |rho| with a response that a selected column needs (default: 0.5).
        duplicate_correlation: The |rho| at which two columns count as duplicates (default:
            0.9).
        top: Select so many of the most correlated columns.
        methods: Methods to compare (default: all).
        folds: Folds of the cross-validation (default: 10).
        group: A column whose equal values mark rows that must share a fold.
        ridge_penalty: scikit-learn's alpha, on standardised predictors (default: tuned in each
            fold).
        lasso_penalty: scikit-learn's alpha, on standardised predictors (default: tuned in each
            fold).
        output: Save the best linear model of each response, with its intervals, to this file.
        table: Which table to give (default: models).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("regress", locals())


def screen(
    *,
    count: int | None = None,
    elements: Texts | None = None,
    components: Text | None = None,
    step: float | None = None,
    top: int | None = None,
    properties: Texts | None = None,
    model: PathLike | None = None,
    output: PathLike | None = None,
    table: Literal["means", "best", "variance", "glasses", "bases", "components"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Predict random alloys; average them by base element and list the best.

    On the command line: glassforge screen --count 50000 --model paper

    Args:
        count: How many different alloys to draw (default: 50000).
        elements: The elements to draw from (default: 32, after the design paper).
        components: How many elements an alloy has, as N or FEWEST:MOST (default: 2:7).
        step: Shares are multiples of this, in at% (default: 10).
        top: How many of the best to list for each number of components (default: 3).
        properties: What to average and rank (default: E,yield).
        model: default, paper, or a file from `train` (default: default).
        output: Also write every alloy to this CSV file.
        table: Which table to give (default: means).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("screen", locals())


def structure(
    structure: Structure | Iterable[Structure],
    *,
    types: Texts | None = None,
    frames: Text | None = None,
    cutoff: float | None = None,
    radii: Texts | None = None,
    edge_threshold: float | None = None,
    face_threshold: float | None = None,
    rdf_range: float | None = None,
    rdf_bin: float | None = None,
    reference: Structure | None = None,
    wavenumber: float | None = None,
    timestep: float | None = None,
    output: PathLike | None = None,
    table: Literal["summary", "elements", "coordination", "voronoi", "voronoi-by-element", "rdf", "structure-factor", "dynamics", "frames", "atoms"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Measure the structure of a sample or a trajectory.

    On the command line: glassforge structure glass.data --radii Cu=1.35,Zr=1.55 --table voronoi

    Args:
        structure: A LAMMPS data or dump file or extended XYZ, plain or gzipped, or the numbered
            files of one trajectory.
        types: The elements of types 1, 2, ..., as in Cu,Zr (default: from the file's symbols or
            masses).
        frames: Frames to use: all, first, last, a number or FIRST:LAST:EVERY, counted from 1
            (default: all).
        cutoff: Neighbours are nearer than this, in Å (default: the first minimum of g(r)).
        radii: Radii in Å for radical Voronoi cells: Cu=1.35,Zr=1.55, atomic or metallic
            (default: plain cells).
        edge_threshold: Shorter Voronoi edges are not counted, in Å (default: 0).
        face_threshold: Smaller Voronoi faces are not counted, in Å² (default: 0).
        rdf_range: Where g(r) ends, in Å (default: 10, or 20 for the structure factor).
        rdf_bin: The width of the bins of g(r), in Å (default: 0.02).
        reference: Measure each atom's strain against the first frame of this file.
        wavenumber: q of the self-intermediate scattering function, per Å (default: the main
            peak of the structure factor).
        timestep: The time step of the run in fs, to give lags in ps.
        output: Write each atom's results to this .dump or .xyz file, which OVITO opens.
        table: Which table to give (default: summary).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("structure", locals())


def study_init(
    file: PathLike | None = None,
    *,
    preset: Literal["small", "paper"] | None = None,
    formulas: TableLike | None = None,
    samples: int | None = None,
    potential: PathLike | None = None,
    atoms: int | None = None,
    cooling_rate: float | None = None,
    temperature: float | None = None,
    strain_rate: float | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Write a commented study file to edit.

    On the command line: glassforge study init study.toml --formulas designs.csv --atoms 4000

    Args:
        file: The study file to write (default: study.toml).
        preset: small takes about two minutes; paper has the plasticity paper's ranges, and
            needs a cluster (default: small).
        formulas: A table of alloys, such as design's, to compare under equal conditions.
        samples: How many; with --formulas, of each alloy (default: 3 of each, or the preset's).
        potential: An eam/alloy or eam/fs file, or a name (default: the preset's).
        atoms: Sets atoms for all samples.
        cooling_rate: Sets cooling_rate_K_per_s for all samples.
        temperature: Sets temperature_K for all samples.
        strain_rate: Sets strain_rate_per_s for all samples.
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("study init", locals())


def study_report(
    folder: PathLike,
    *,
    select: bool = False,
    table: Literal["alloys", "models", "statistics", "correlations", "selection", "lasso_path", "mean_curve", "samples"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Compare the alloys of a study, or analyse it as the plasticity paper does.

    On the command line: glassforge study report results

    Args:
        folder: The --output folder of `study run`.
        select: Select predictors by their correlations, instead of taking composition,
            temperature, E and Poisson's ratio.
        table: Which table to give (default: alloys).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("study report", locals())


def study_run(
    file: PathLike,
    *,
    output: PathLike | None = None,
    dry_run: bool = False,
    only: int | Iterable[int] | None = None,
    slurm: bool = False,
    partition: Text | None = None,
    account: Text | None = None,
    time_limit: Text | None = None,
    max_jobs: int | None = None,
    sbatch: Texts | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    checkpoint_seconds: float | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Quench, analyse and pull the samples of a study, here or on a Slurm cluster.

    On the command line: glassforge study run study.toml --output results

    Args:
        file: The study file, as `study init` writes it.
        output: The study's folder; the same command resumes it.
        dry_run: State the cost, list the samples, and stop.
        only: Run just the samples with these numbers.
        slurm: Submit the study as a Slurm job array.
        partition: Slurm's partition.
        account: Slurm's account.
        time_limit: Of one Slurm job, in minutes or as H:MM:SS; one that runs out of it requeues
            itself.
        max_jobs: Slurm jobs that may run at once.
        sbatch: One more option for sbatch, as in --sbatch=--qos=long.
        device: Where to run (default: cpu).
        checkpoint_seconds: Wall-clock time between checkpoints, in s (default: 10).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("study run", locals())


def study_status(
    folder: PathLike,
    *,
    table: Literal["summary", "samples"] | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Show how far a study has come.

    On the command line: glassforge study status results --table samples

    Args:
        folder: The --output folder of `study run`.
        table: Which table to give (default: summary).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("study status", locals())


def train(
    measurements: TableLike | Iterable[TableLike] | None = None,
    *,
    with_public: bool = False,
    basis: Literal["at", "wt", "ratio"] | None = None,
    output: PathLike,
    method: Literal["default", "paper"] | None = None,
    hidden: int | Iterable[int] | None = None,
    learning_rate: float | None = None,
    cycles: int | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Fit a model to your measurements, alone or with the public ones.

    On the command line: glassforge train measurements.csv --with-public --output my.model

    Args:
        measurements: Tables with `formula`, and any of the properties and `glass`.
        with_public: Also learn from the public measurements, which are fetched if need be.
        basis: What the numbers in formulas are: atomic percent, weight percent, or atoms
            (default: at).
        output: The model file to write.
        method: Our model, or the design paper's networks for E and yield strength (default:
            default).
        hidden: With --method paper: neurons in each hidden layer (default: 80,10).
        learning_rate: With --method paper: the rate of backpropagation (default: 0.3).
        cycles: With --method paper: the most passes through the training rows (default: 5000).
        report: Also write this HTML page.
        overwrite: Replace earlier results.
        threads: Threads to use (default: the cores that this process may use).
        seed: Seed of all random choices (default: 1).
        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].
    """
    return run_table("train", locals())
