//! Each operation on the GPU, against its definition.

use ppart_ir::{Op, Type};
use wgpu::{BufferUsages, Device, Queue, util::DeviceExt};

use crate::modest_device;

const CASES: u32 = 1 << 14;

/// Computes `expression` for each case `c`.
fn compute((device, queue): &(Device, Queue), op: Op, expression: &str, cases: &[[u32; 4]]) -> Vec<u32> {
    let text = format!(
        "@group(0) @binding(0) var<storage, read_write> cases: array<vec4<u32>>;
         @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3<u32>) {{
             zero = arrayLength(&cases) & 1u;
             let c = cases[id.x];
             cases[id.x].x = {expression};
         }}\n{}",
        ppart_wgsl::maths([op])
    );
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(text.into()),
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let (contents, usage) = (bytemuck::cast_slice(cases), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let buffer =
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(CASES / 64, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);
    let bytes = crate::download(device, queue, &buffer);
    bytes.as_chunks::<16>().0.iter().map(|case| bytemuck::pod_read_unaligned(&case[..4])).collect()
}

/// Operands of these types: awkward numbers, whole ones, and others from a thousandth to ten million.
fn cases(types: &[Type]) -> Vec<[u32; 4]> {
    const AWKWARD: [f32; 10] =
        [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 3.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    let operand = |case: u32, place: usize| {
        let random = Op::Scramble.evaluate([case * 4 + place as u32; 4]);
        let unit = (random >> 8) as f32 / (1 << 23) as f32 - 1.0;
        match (types.get(place), case) {
            (Some(Type::Bool), _) => (random & 1).wrapping_neg(),
            (Some(Type::F32), ..1000) => AWKWARD[(case as usize / 10_usize.pow(place as u32)) % 10].to_bits(),
            (Some(Type::F32), ..4000) => (unit * 12.0).round().to_bits(),
            (Some(Type::F32), _) => (unit * 10_f32.powi((random % 11) as i32 - 3)).to_bits(),
            _ => random,
        }
    };
    (0..CASES).map(|case| std::array::from_fn(|place| operand(case, place))).collect()
}

/// Checks that each result is close, and that all but a thousandth have the very same bits.
fn assert_agrees(op: Op, cases: &[[u32; 4]], results: &[u32]) {
    let mut inexact = 0;
    // The CPU's own sine is only noise there.
    let is_defined = |case: &[u32; 4]| op != Op::Hash || !f32::from_bits(case[0]).is_infinite();
    for (&case, &bits) in cases.iter().zip(results).filter(|(case, _)| is_defined(case)) {
        let (wanted, found) = (f32::from_bits(op.evaluate(case)), f32::from_bits(bits));
        if wanted.to_bits() == bits
            || op.result() == Type::F32
                && (wanted.is_nan() && found.is_nan() || (wanted - found).abs() < 1e-37)
        {
            continue;
        }
        let limit = if op == Op::Hash { 0.004 } else { wanted.abs() * 1e-6 };
        assert!(
            op.result() == Type::F32 && (wanted - found).abs() <= limit,
            "{op:?} {:?}: {found}, not {wanted}",
            case.map(f32::from_bits)
        );
        inexact += 1;
    }
    assert!(inexact <= CASES / 1000, "{op:?} is a little off in {inexact} cases");
}

#[test]
fn every_operation_nearly_always_gives_the_same_bits() {
    let Some(gpu) = modest_device() else { return };
    for &op in Op::ALL {
        let (cases, operands) =
            (cases(op.operands()), ["c.x", "c.y", "c.z", "c.w"][..op.operands().len()].join(", "));
        assert_agrees(op, &cases, &compute(&gpu, op, &format!("op_{}({operands})", op.name()), &cases));
    }
}

/// A software driver divides exactly, so the error that hardware may have is put in on purpose.
#[test]
fn a_rough_quotient_or_root_is_put_right() {
    let Some(gpu) = modest_device() else { return };
    for (op, expression) in [(Op::Div, "refine_quotient(c.z, c.x, c.y)"), (Op::Sqrt, "refine_root(c.z, c.x)")]
    {
        let mut cases = cases(op.operands());
        for (index, case) in (0..).zip(&mut cases) {
            let exact = op.evaluate(*case);
            case[2] = if f32::from_bits(exact).is_normal() { exact + index % 7 - 3 } else { exact };
        }
        assert_agrees(op, &cases, &compute(&gpu, op, expression, &cases));
    }
}
